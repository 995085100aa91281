import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { load } from "faultlens";
import { faultlens, scratchFolder } from "../support/cli.ts";
import { bugZip, dataTable, needsData } from "../support/data.ts";

const FORMULAS = [
  "barinel",
  "dstar",
  "gp13",
  "jaccard",
  "ochiai",
  "russell-rao",
  "sorensen-dice",
  "tarantula",
];

describe("the published BugsJS zips", () => {
  test("have the expected functions, tests and ranks", needsData, async () => {
    const [faults, ranks] = ["faults", "ranks"].map((name) => dataTable(`bugsjs/expected/${name}.csv`));
    for (const { bug, ...expected } of dataTable("bugsjs/expected/runs.csv")) {
      const run = await load(bugZip(bug));
      const { functions, tests } = run.summary();
      assert.deepEqual(
        { functions: `${functions}`, passed: `${tests.passed}`, failed: `${tests.failed}` },
        expected,
        bug,
      );

      const places = faults
        .filter((fault) => fault.bug === bug)
        .map((f) => `${f.file}:${f.line}:${f.column}`);
      for (const technique of tests.failed > 0 ? FORMULAS : []) {
        const best = run
          .rank({ technique })
          .ranking.find((f) => places.includes(`${f.file}:${f.line}:${f.column}`));
        assert.equal(
          best?.rank,
          Number(ranks.find((row) => row.bug === bug)[technique]),
          `${bug}, ${technique}`,
        );
      }
      run.dispose();
    }
  });

  test("that cannot be ranked are refused with the cause", needsData, () => {
    const cut = join(
      scratchFolder({ "cut.zip": readFileSync(bugZip("Express-5")).subarray(0, 900_000) }),
      "cut.zip",
    );
    for (const [input, cause] of [
      [bugZip("Express-15"), /error: .*has no coverage/],
      [bugZip("Shields-3"), /error: No failing test has coverage/],
      [cut, /error: .*cut\.zip is a truncated or corrupt zip/],
    ]) {
      const { status, stdout, stderr } = faultlens(["rank", input]);
      assert.match(stderr, cause);
      assert.deepEqual([status, stdout], [1, ""]);
    }
  });
});
