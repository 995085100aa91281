// QUnit runs each experiment in a fresh process.
import { isCommandOf, type Rerunner } from "../rerunner.ts";

export const qunit: Rerunner = { name: "QUnit", recognise: (found) => isCommandOf("qunit") && found() };
