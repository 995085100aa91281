// Files that releases wrote must open whole. Never write them again: add those of a new release beside them.
// report.html is a saved report without the page's own script.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { load } from "faultlens";
import { runInReport } from "../../pkg/src/report-page.ts";
import { root } from "../support/cli.ts";

const FOLDER = join(root, "e2e/release/runs");

function stored(name) {
  const bytes = readFileSync(join(FOLDER, name));
  return name.endsWith(".html") ? Buffer.from(runInReport(bytes.toString()).runFileBase64, "base64") : bytes;
}

const open = (data) => load({ path: "run", data });

/** Spells out what a writer may number in any order, or keep in either of two fields. */
function facts(json) {
  const { stackTree, calleeSets, selection = {}, baseline = [], ...file } = JSON.parse(json.toString());
  const stack = (node) => (node < 0 ? [] : [...stack(stackTree[node][0]), stackTree[node][1]]);
  const row = ({ stackNodes = [], callSets = [], ...rest }) => ({
    ...rest,
    stacks: stackNodes.map((node) => stack(node).join()).sort(),
    calls: callSets.map(([caller, set]) => `${caller}: ${calleeSets[set].toSorted()}`).sort(),
  });
  const titles = [...baseline, ...(file.baselineFailures ?? []).map(({ test }) => test.name)];
  const [tests, shared] = [file.tests.map(row), file.shared?.map(row)];
  return { ...file, tests, shared, selection, baseline: [...new Set(titles)].sort() };
}

/** Objects may have gained fields. Everything else must be equal. */
function assertKept(before, after, path) {
  if (typeof before !== "object" || before === null) return assert.equal(after, before, path);
  if (Array.isArray(before)) assert.equal(after?.length ?? 0, before.length, path);
  for (const [key, value] of Object.entries(before)) assertKept(value, Object(after)[key], `${path}.${key}`);
}

for (const name of readdirSync(FOLDER)) {
  test(`${name} loses nothing when it is opened, saved and opened again`, async () => {
    const reopened = await open((await open(stored(name))).exportRun().bytes);
    const after = facts(Buffer.from(reopened.exportRun("run-json").bytes));
    assertKept(facts(gunzipSync(stored(name))), { ...after, selection: reopened.selection }, name);
  });
}

test("stored experiments still give their repairs", async () => {
  for (const [name, line, repaired] of [
    ["edits.json.gz", 18, "member.years >= 5"],
    ["undos.json.gz", 14, "Math.min"],
    ["report.html", 14, "Math.min"],
  ]) {
    const { diagnoses } = (await open(stored(name))).diagnose();
    const [best] = diagnoses[0].suspects;
    assert.deepEqual([diagnoses.length, best.file, best.line], [1, "src/loans.js", line], name);
    assert.ok(best.repair.diff.includes(repaired), name);
  }
});

test("stored reruns still tell a flaky test from one that an earlier test spoils", async () => {
  const text = (await open(stored("reruns.json.gz"))).exportDiagnosis("text").text;
  assert.match(text, /after "shelf sorts by author"/);
  assert.match(text, /flaky/);
});
