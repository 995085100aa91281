// The registry of what experiments know of each runner. It is apart from the recorder's, since the two load apart.
import { ava } from "./ava/rerun.ts";
import { jasmine } from "./jasmine/rerun.ts";
import { jest } from "./jest/rerun.ts";
import { mocha } from "./mocha/rerun.ts";
import { nodeTest } from "./node-test/rerun.ts";
import { qunit } from "./qunit/rerun.ts";
import type { Rerunner } from "./rerunner.ts";
import { tape } from "./tape/rerun.ts";
import { vitest } from "./vitest/rerun.ts";

export const RERUNNERS: Rerunner[] = [mocha, jest, vitest, nodeTest, jasmine, ava, tape, qunit];
