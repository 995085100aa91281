/** How well failure groups stand in for a baseline, on the BugsJS bugs. */
import { bugsJs, faultRank, mean, reachableBugs, rounded } from "./accuracy/bugs.ts";
import { weightsWithout } from "../fit/weights.ts";

const rows: Record<string, number>[] = [];
for await (const bug of reachableBugs(bugsJs())) {
  const { run } = bug;
  const factorWeights = weightsWithout(bug.project);
  const own = new Set(run.rank().groups.flatMap(({ testIds }) => testIds));
  run.select({ ignoreBaseline: true });
  const { groups, tests } = run.rank();
  const ungrouped = {
    "failing tests": tests.failed,
    groups: groups.length,
    "ochiai, all failures": faultRank(bug, { technique: "ochiai" }),
    "combined, all failures": faultRank(bug, { factorWeights }),
  };
  const ownTests = groups.map(({ testIds }) => testIds.filter((test) => own.has(test)).length);
  run.select({ ignoreBaseline: true, group: ownTests.indexOf(Math.max(...ownTests)) + 1 });
  rows.push({
    ...ungrouped,
    "ochiai, the bug's group": faultRank(bug, { technique: "ochiai" }),
    "combined, the bug's group": faultRank(bug, { factorWeights }),
  });
}

console.log(`Without a baseline, the mean over ${rows.length} bugs of counts and of the fault's rank:`);
console.table(
  Object.fromEntries(Object.keys(rows[0]!).map((key) => [key, rounded(mean(rows.map((row) => row[key]!)))])),
);
