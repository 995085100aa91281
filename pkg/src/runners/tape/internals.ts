// What is used of tape's own objects, in version 5.
import type { EventEmitter } from "node:events";
import { privateNames } from "../private-names.ts";

/** lib/test.js. */
export interface Test extends EventEmitter {
  name: string;
  _skip: unknown;
  _todo?: unknown;
  run(): void;
}

/** Set by the constructor of a test. */
export const TEST_MARK = "_progeny";

export const checkTest = privateNames<Test>("tape/lib/test.js", ["_skip", "run"]);
