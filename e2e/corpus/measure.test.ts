import assert from "node:assert/strict";
import { test } from "node:test";
import { type Labels, findBugs } from "./manifest.ts";
import { MISSED, functionRank, honesty, lineRank, measure, summary } from "./measure.ts";

const bug: Labels = {
  kind: "changed-code",
  inChange: true,
  failing: 1,
  faults: [{ file: "a.js", lines: [20] }],
  functions: [{ file: "a.js", line: null }],
};
const at = (line: number, endLine = line, probability = 0.1) => ({
  file: "a.js",
  line,
  endLine,
  probability,
});

test("a reader takes the diagnoses in turn, and no line twice", () => {
  assert.equal(lineRank([{ suspects: [at(1), at(2), at(20)] }, { suspects: [at(1), at(3)] }], bug), 4);
  assert.equal(lineRank([{ suspects: [at(1), at(2)] }, { suspects: [at(20)] }], bug), 2);
});

test("only the first five lines of a suspect count, but all of them are its span", () => {
  assert.equal(lineRank([{ suspects: [at(16, 30)] }], bug), 1);
  assert.deepEqual(measure([{ suspects: [at(15, 30, 0.7), at(1, 2)] }], [], bug), {
    line: MISSED,
    function: MISSED,
    claimed: 0.7,
    span: 9,
  });
});

test("a fault at top level is its file's module row, unless that scores nothing", () => {
  const row = { file: "a.js", line: 1, rank: 2.5, score: "Infinity" };
  assert.equal(functionRank([row], bug), MISSED);
  assert.equal(functionRank([{ ...row, kind: "module" }], bug), 2.5);
  assert.equal(functionRank([{ ...row, kind: "module", score: 0 }], bug), MISSED);
});

test("a shared first place is not first, and honesty compares the two halves", () => {
  assert.deepEqual(summary([1, 1.5, 5, MISSED]), { bugs: 4, first: 0.25, top5: 0.75, median: 3.25 });
  const result = (claimed: number, line: number) => ({ claimed, line, function: 1, span: 1 });
  assert.deepEqual(honesty([result(1, 1), result(0.25, 4), result(0.5, 2)]), [
    { claimed: 0.25, right: 0 },
    { claimed: 0.75, right: 0.5 },
  ]);
});

test("every bug has a name of its own, and faults in the files that its fix changes", () => {
  const bugs = findBugs();
  assert.equal(new Set(bugs.map(({ name }) => name)).size, bugs.length);
  for (const { name, faults, undo } of bugs) {
    assert.ok(faults.length > 0 && faults.every(({ file }) => file in undo), name);
  }
});
