// What is used of QUnit beyond its callbacks, in versions 2 and 3.
import { privateNames } from "../private-names.ts";

export interface Module {
  /** With those of the modules around it, joined by " > ". */
  name: string;
  parentModule?: Module | null;
}

/** `Test` in qunit/qunit.js. */
export interface Test {
  testName: string;
  module: Module;
  valid(): boolean;
  queueHook(hook: () => unknown, kind: string, owner: Module): unknown;
}

/** Set by the constructor of a test. */
export const TEST_MARK = "steps";

export const checkTest = privateNames<Test>("qunit/qunit/qunit.js", ["valid", "queueHook"]);
