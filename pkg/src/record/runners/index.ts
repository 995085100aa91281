// The registry of runners. A new one is a file in this folder and an entry here.
import { ava } from "./ava.ts";
import { jasmine } from "./jasmine.ts";
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { nodeTest } from "./node-test.ts";
import { qunit } from "./qunit.ts";
import type { Runner } from "./runner.ts";
import { tape } from "./tape.ts";
import { vitest } from "./vitest.ts";

export const RUNNERS: Runner[] = [mocha, jest, vitest, nodeTest, jasmine, ava, tape, qunit];
