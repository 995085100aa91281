import assert from "node:assert/strict";
import { test } from "node:test";
import { pathTo } from "./path.ts";

/** Each call is written as two digits: its caller and its callee. */
function path(written: string, suspect: number): string {
  const calls = written
    .split(" ")
    .map(([from, to]) => ({ caller: Number(from), callee: Number(to), direct: true }));
  return pathTo(calls, suspect)
    .map(({ caller, callee }) => `${caller}${callee}`)
    .join(" ");
}

test("the path is the shortest from a suspect that no other calls", () => {
  assert.equal(path("01 12 23 02 34", 3), "02 23");
  assert.equal(path("01 12", 0), "");
});

test("the path does not go round a recursion", () => {
  assert.equal(path("01 12 23 24 40", 3), "01 12 23");
  assert.equal(path("01 10", 1), "01");
});
