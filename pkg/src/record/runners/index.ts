// The registry of runners. A new one is a file in this folder and an entry here.
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { nodeTest } from "./node-test.ts";
import type { Runner } from "./runner.ts";
import { vitest } from "./vitest.ts";

export const RUNNERS: Runner[] = [mocha, jest, vitest, nodeTest];
