// tape runs each experiment in a fresh process. Any script that loads it is its command.
import type { Rerunner } from "../rerunner.ts";
import { whenLoaded } from "../when-loaded.ts";

export const tape: Rerunner = {
  name: "tape",
  recognise: (found) => whenLoaded(/\/tape\/index\.js$/, () => found()),
};
