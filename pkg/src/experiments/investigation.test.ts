import assert from "node:assert/strict";
import { test } from "node:test";
import { Failure } from "./investigation.ts";
import { NO_REPORT, Result, type Test } from "./lab/result.ts";
import { AGENT_GLOBAL } from "./protocol.ts";

const SAMPLE: Test = { id: 0, name: "sums", file: "a.test.js", hook: false, error: "" };

const resultWith = (error?: string): Result =>
  new Result(
    { ...NO_REPORT, stopped: false, outcomes: [{ name: SAMPLE.name, error }] },
    { refused: false, served: [], ms: 0, pathOf: ({ file }) => file, failingNames: new Set() },
  );

const isSameFailure = (usual: string, now?: string): boolean =>
  new Failure([SAMPLE], [SAMPLE], [], resultWith(usual), false).showsIn(resultWith(now));

test("a failure is the same whatever its ports, paths, stack and quoted switches", () => {
  assert.ok(isSameFailure("refused on 41234 for /tmp/a1/x", "refused on 50000 for /tmp/b2/x"));
  assert.ok(isSameFailure("no\n    at f (a.js:1:1)\n    at runNextTicks", "no\n    at f (a.js:1:1)"));
  assert.ok(
    isSameFailure(
      "items is not iterable",
      `${AGENT_GLOBAL}.pass is not a function or its return value is not iterable`,
    ),
  );
});

test("another value, or a pass, is not the same failure", () => {
  assert.ok(!isSameFailure("expected 100 to equal 90", "expected 80 to equal 90"));
  assert.ok(!isSameFailure("expected 100 to equal 90"));
});
