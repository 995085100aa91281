// The registry of runners. A new one is a folder beside this file and an entry here.
import { ava } from "./ava/record.ts";
import { jasmine } from "./jasmine/record.ts";
import { jest } from "./jest/record.ts";
import { mocha } from "./mocha/record.ts";
import { nodeTest } from "./node-test/record.ts";
import { qunit } from "./qunit/record.ts";
import type { Runner } from "./runner.ts";
import { tape } from "./tape/record.ts";
import { vitest } from "./vitest/record.ts";

export const RUNNERS: Runner[] = [mocha, jest, vitest, nodeTest, jasmine, ava, tape, qunit];
