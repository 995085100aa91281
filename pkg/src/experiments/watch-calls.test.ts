import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { CallLog, MOST_CALLS } from "../harness/agent/call-log.ts";
import { AGENT_GLOBAL } from "../harness/protocol.ts";
import { withCallsWatched } from "./watch-calls.ts";

/** A function's id is its line. */
async function watched(source: string): Promise<{ result: unknown; calls: string[]; isTruncated: boolean }> {
  const log = new CallLog();
  const code = withCallsWatched("a.js", source, {
    functionAt: ({ loc }) => loc!.start.line,
    statementAt: () => undefined,
    lines: [],
  });
  const result: unknown = await runInNewContext(code, { [AGENT_GLOBAL]: { calls: log } });
  const { calls, callsTruncated } = log.take();
  return {
    result,
    isTruncated: callsTruncated,
    calls: calls.map(
      (call) =>
        `${"  ".repeat(call.depth)}${call.function}(${call.arguments.join(", ")}) ${call.result ?? `threw ${call.threw}`}`,
    ),
  };
}

test("keeps calls in order, with arguments, results and throws", async () => {
  const { result, calls } = await watched(`const half = ({ n }, ...rest) => ({ half: n / 2 });
    function check(n) { "use strict"; if (n > 2) throw new RangeError("big"); return this }
    function all(n) { try { check(n) } catch {} return half({ n }, check(1)).half }
    all(4)`);
  assert.equal(result, 2);
  assert.deepEqual(calls, [
    "3(4) 2",
    "  2(4) threw RangeError: big",
    "  2(1) undefined",
    "  1({n: 4}) {half: 2}",
  ]);
});

test("what runs while a function waits is not within it", async () => {
  const { calls } = await watched(`const id = (x) => x;
    async function later(x) { await null; return id(x) }
    const waiting = later("a"); id("b"); waiting`);
  assert.deepEqual(calls, ['2("a") "a"', '  1("a") "a"', '1("b") "b"']);
});

test("a generator shows what it yielded, and a default is no argument", async () => {
  const { result, calls } = await watched(`function* range(n) { for (let i = 0; i < n; i++) yield i }
    const scale = (x, { by: factor } = { by: 2 }) => x * factor;
    [[...range(2)].map((x) => 0), [...range(0)], scale(3), scale(3, { by: 3 }), scale.length].slice(2).join()`);
  assert.equal(result, "6,9,1");
  assert.deepEqual(
    calls.filter((call) => !call.startsWith("3")),
    ["1(2) yields 0, 1", "1(0) yields nothing", "2(3) 6", "2(3, {by: 3}) 9"],
  );
});

test("past the cap, a busy function does not crowd out a rare one, and the latest calls stay", async () => {
  const { calls, isTruncated } = await watched(`const rare = () => 0;
    const busy = (n) => n;
    rare(); for (let n = 1; n <= 20000; n++) busy(n)`);
  assert.deepEqual(
    [isTruncated, calls.length, calls[0], calls.at(-1)],
    [true, MOST_CALLS, "1() 0", "2(20000) 20000"],
  );
});
