import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { evaluate, load } from "faultlens";
import { allZips, catalog } from "../study/shared-bugs.ts";
import { bugZip, dataPath, needsData } from "../support/data.ts";

describe("combined", needsData, () => {
  it("is the default, and ranks bare coverage as Ochiai does", async () => {
    const worked = ["thesis-table-1", "call-stacks", "call-sequences"].map((name) => `worked/${name}.json`);
    for (const path of [...worked, "matrices/cart.tcm"]) {
      const run = await load(dataPath(path));
      assert.deepEqual(run.rank(), { ...run.rank({ technique: "ochiai" }), technique: "combined" });
    }
  });

  it("finds real faults sooner than Ochiai, with less code to read", async () => {
    const { summary } = await evaluate(allZips(), { catalog: catalog(), techniques: ["combined", "ochiai"] });
    const { bugs, meanRank, top1, top5, meanWastedStatements } = summary.combined;
    assert.ok(bugs === 35 && meanRank <= 3 && top1 >= 18 && top5 >= 31, JSON.stringify(summary.combined));
    assert.ok(meanWastedStatements <= 0.7 * summary.ochiai.meanWastedStatements);
  });

  it("says why in words", async () => {
    const run = await load(bugZip("Shields-4"));
    const [top] = run.rank().ranking;
    assert.equal(top.name, "makeBadge");
    assert.match(
      run.explain(top.id).summary,
      /^Run by the failing test and 16 of 171 passing; at the top of the stack trace/,
    );
  });
});

describe("failure groups", needsData, () => {
  it("sets a bug's own failures apart from unrelated ones, without a baseline", async () => {
    const run = await load(bugZip("Hexo-2"));
    const own = run.rank().groups.flatMap(({ tests }) => tests);
    run.select({ ignoreBaseline: true });
    const { groups, tests } = run.rank();
    const { group, name, tests: members } = groups.find(({ tests }) => tests.includes(own[0]));
    assert.deepEqual(
      members,
      own.filter((title) => title.includes("Box File")),
    );
    assert.match(name, /^Hexo Box/);

    run.select({ ignoreBaseline: true, group });
    assert.deepEqual(run.rank().groups, groups);
    assert.deepEqual([run.rank().tests.failed, tests.failed], [4, 19]);
  });
});
