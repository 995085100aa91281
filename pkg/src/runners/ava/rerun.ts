// AVA runs each experiment in a fresh process.
import { isCommandOf, type Rerunner } from "../rerunner.ts";

export const ava: Rerunner = { name: "AVA", recognise: (found) => isCommandOf("ava") && found() };
