import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "faultlens";
import { faultlens, scratchFolder } from "../support/cli.ts";

// 5 of 12 cells are covered, 2 of 3 pairs of tests differ, and 3 of 4 columns are distinct: 5/6 × 2/3 × 3/4 = 5/12.
const MATRIX = `test,outcome,src/a.js:open:1,src/a.js:close\u001b[2J:5,src/b.js:read:2,src/b.js:seek:9
one,passed,1,1,0,0
two,passed,1,1,0,0
three,passed,0,0,1,0
`;
const green = join(scratchFolder({ "green.csv": MATRIX }), "green.csv");

test("a green run gets its DDU and the functions that no test tells apart", () => {
  const { status, stdout } = faultlens(["diagnosability", green]);
  assert.equal(status, 0);
  assert.match(stdout, /^DDU +0\.417 /m);
  assert.match(stdout, /^2 functions, run by 2 tests\n {2}open +src\/a\.js:1\n {2}close\\u\{1b\}/m);
});

test("the JSON is what the API gives, and follows the level and the selection", async () => {
  const printed = (...flags: string[]) =>
    JSON.parse(faultlens(["diagnosability", green, "--format", "json", ...flags]).stdout);
  assert.deepEqual(printed(), (await load(green)).diagnosability());
  const { ddu, tests, elements } = printed("--level", "file", "--exclude-test", "two");
  assert.deepEqual([ddu, tests, elements], [1, 2, 2]);
});

test("a run with no test left is refused", () => {
  const { status, stderr } = faultlens(["diagnosability", green, "--exclude-test", "."]);
  assert.equal(status, 1);
  assert.match(stderr, /nothing to measure/);
});
