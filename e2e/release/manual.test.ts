// A program that follows the released manual keeps working. These are the names that it shows.
// To remove one, put the upgrade step in docs/changelog.md.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as inNode from "faultlens";
import * as inBrowser from "../../pkg/dist/browser.js";
import { faultlens, root } from "../support/cli.ts";

const RUN = join(root, "e2e/release/runs/undos.json.gz");
const CHOOSING = "--exclude --exclude-test --failing --group --baseline --no-baseline";
const SCORING = "--technique --level --weights --dstar-at-zero --tie-break";
const BUG = "--project --bug --dataset";
const FLAGS = {
  why: `${CHOOSING} --budget --top --format --again --watch --open --since --no-since --change --out --no-sources --no-values`,
  record: "--out --include --exclude --counts-only --no-sources --baseline --since --no-since",
  rank: `${CHOOSING} ${SCORING} --top --format --change`,
  report: `${CHOOSING} --out --no-sources --no-values`,
  export: `${CHOOSING} --out --no-sources --no-values`,
  evaluate: `${SCORING} --catalog --faults --patch --reference --per-failing-test --table --format`,
  site: "--catalog --out --title",
  "bugsjs per-test": `${BUG} --revision --out --repo`,
};

const lacking = (names, has) => names.split(/\s+/).filter((name) => !has(name));
const assertHas = (object, names) =>
  assert.deepEqual(
    lacking(names, (name) => name in object),
    [],
  );
const printed = (...args) => JSON.parse(faultlens([...args, RUN, "--format", "json"]).stdout);

test("commands keep their flags", () => {
  for (const [command, flags] of Object.entries(FLAGS)) {
    const offered = faultlens([...command.split(" "), "--help"]).stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm);
    assert.deepEqual(
      lacking(flags, (flag) => offered.includes(flag)),
      [],
      command,
    );
  }
});

test("the API keeps its exports and the members of a run", async () => {
  for (const api of [inNode, inBrowser]) assertHas(api, "load evaluate exportEvaluation FaultlensError");
  assertHas(
    await inNode.load(RUN),
    `diagnose exportDiagnosis change setChange experiments rank explain diagnosability techniques summary tests
     elements layer covering nearestPassing source inventory selection select exportRanking exportRun writeRun dispose`,
  );
});

test("the JSON of rank keeps its fields", () => {
  const report = printed("rank");
  assertHas(report, "technique level weights");
  assertHas(report.tests, "passed failed setAside");
  assertHas(report.warnings[0], "code message");
  assertHas(report.groups[0], "group name tests testIds");
  assertHas(report.ranking[0], "rank score name file line column ef ep nf np id tied faulty");
});

test("the JSON of why keeps its fields", () => {
  const answer = printed("why");
  const [{ tests, suspects }] = answer.diagnoses;
  assertHas(answer, "notes warnings");
  assertHas(answer.change, "since files");
  assertHas(answer.experiments, "tried seconds");
  assertHas(tests[0], "name file error");
  assertHas(suspects[0], "file line endLine function probability confidence code");
  assertHas(suspects[0].reasons[0], "kind text");
  assertHas(suspects[0].repair, "diff fixes checked unchecked");
});
