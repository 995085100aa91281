import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import { faultlens } from "../support/cli.ts";
import { bugZip, dataPath, dataTable, needsData } from "../support/data.ts";
import { allZips, catalog, expectedRanks, expectedTechniques, techniqueFlags } from "./shared-bugs.ts";

function evaluate(...args: string[]) {
  const { status, stdout, stderr } = faultlens(["evaluate", ...args]);
  assert.equal(status, 0, stderr);
  return stdout;
}

describe("the BugsJS study, from the catalogue and the zips alone", needsData, () => {
  let study;
  before(() => {
    const techniques = techniqueFlags(expectedTechniques());
    study = JSON.parse(evaluate(...allZips(), "--catalog", catalog(), ...techniques, "--format", "json"));
  });

  it("finds the faulty functions", () => {
    const found = study.bugs.flatMap(({ bug, faults }) =>
      faults.map((at) => [bug, at.file, at.line, at.column].join()),
    );
    const expected = dataTable("bugsjs/expected/faults.csv").map((row) => Object.values(row).join());
    assert.deepEqual(found.sort(), expected.sort());
  });

  it("gives the expected rank under all 50 techniques", () => {
    const asText = (ranks) => Object.fromEntries(Object.entries(ranks).map(([id, rank]) => [id, `${rank}`]));
    assert.deepEqual(
      study.bugs.map(({ bug, ranks }) => ({ bug, ...asText(ranks) })),
      expectedRanks(),
    );
  });

  it("skips the bugs that cannot be ranked, and leaves the unreachable one out of the summary", () => {
    assert.deepEqual(
      study.skipped.map(({ bug }) => bug),
      ["Express-15", "Shields-3"],
    );
    assert.match(study.skipped[0].reason, /coverage/);
    assert.match(study.skipped[1].reason, /No failing test has coverage/);
    assert.deepEqual(
      study.bugs.filter(({ reachable }) => !reachable).map(({ bug }) => bug),
      ["Pencilblue-4"],
    );
    assert.equal(study.summary.ochiai.bugs, study.bugs.length - 1);
  });

  it("cross-tabulates all 453 bugs, stray labels and all", () => {
    const { rows, fixPatterns } = study.catalogCrossTable;
    assert.equal(
      rows.filter((row) => row.class.depth === 0).reduce((sum, row) => sum + row.bugs, 0),
      453,
    );
    assert.equal(
      fixPatterns.map(({ code }) => code).join(),
      "AS,CF,Declare,IF,LP,MC,MD,Other,Return,SQ,SW,TY",
    );
  });

  it("reproduces the thesis's Table 8 for Bower and Hexo when DStar scores 0 at zero", () => {
    const zips = allZips().filter((zip) => /(Bower|Hexo)-\d+\.zip$/.test(zip));
    const options = [
      ...techniqueFlags(["tarantula", "ochiai", "dstar"]),
      "--dstar-at-zero",
      "zero",
      "--table",
      "project",
    ];
    const table = evaluate(...zips, "--catalog", catalog(), ...options);
    assert.match(table, /Bower +3 +25\.83 +19\.17 +17\.50\n +Hexo +12 +2\.79 +2\.92 +80\.79\n/);
    assert.equal(
      study.breakdowns.project.find((part) => part.class.code === "Hexo").summary.dstar.meanRank,
      2.75,
    );
  });

  it("takes the same faults from a table", () => {
    const faults = dataPath("bugsjs/expected/faults.csv");
    const csv = evaluate(
      bugZip("Bower-1"),
      bugZip("Hessian.js-1"),
      "--faults",
      faults,
      "-t",
      "ochiai",
      "--format",
      "csv",
    );
    const rank = (bug) => expectedRanks().find((row) => row.bug === bug)!.ochiai;
    assert.equal(csv, `bug,ochiai\nBower-1,${rank("Bower-1")}\nHessian.js-1,${rank("Hessian.js-1")}\n`);
  });
});
