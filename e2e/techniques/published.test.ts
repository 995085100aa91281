import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { load } from "faultlens";
import { dataPath, dataTable, needsData } from "../support/data.ts";

describe("the published numbers", needsData, () => {
  it("gives every score of the papers' worked examples", async () => {
    const rows = dataTable("worked/scores.csv");
    assert.ok(rows.length > 100);
    for (const { run: name, technique, weights, scores } of rows) {
      const run = await load(dataPath("worked", `${name}.json`));
      const { ranking } = run.rank({ technique, weights: weights || undefined });
      const expected = scores.split(" ").map(Number);
      assert.equal(ranking.length, expected.length);
      for (const { id, score } of ranking) {
        // The table has ten significant digits.
        const tolerance = 1e-9 * Math.max(1, expected[id] / 2);
        assert.ok(Math.abs(score - expected[id]) <= tolerance, `${name} ${technique} #${id}: ${score}`);
      }
    }
  });

  it("gives all 136 ranks published for two Defects4J bugs", async () => {
    const published = dataTable("defects4j/published-ranks.csv");
    const found = [];
    for (const { bug, file, name } of dataTable("defects4j/faults.csv")) {
      const run = await load(dataPath("defects4j", `${bug}.json`));
      for (const { technique, weights } of published.filter((row) => row.bug === bug)) {
        const fault = run
          .rank({ technique, weights })
          .ranking.find((at) => at.file === file && at.name === name);
        found.push({ bug, technique, weights, rank: fault.rank.toFixed(1) });
      }
    }
    assert.equal(found.length, 136);
    assert.deepEqual(found, published);
  });
});
