// The runners whose tests can be run again in a live process. A new one is a file in this folder and an entry here.
import { jest } from "./jest.ts";
import type { LiveRunner } from "./live-runner.ts";
import { mocha } from "./mocha.ts";
import { nodeTest } from "./node-test.ts";
import { vitest } from "./vitest.ts";

export const LIVE_RUNNERS: LiveRunner[] = [mocha, jest, vitest, nodeTest];
