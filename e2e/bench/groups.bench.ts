/** How well failure groups stand in for a baseline, on the BugsJS bugs. */
import { type KnownBug, bugsJs, mean, reachableBugs, rounded } from "./accuracy/bugs.ts";

function faultRank({ run, faults }: KnownBug, technique: string): number {
  return run.rank({ technique }).ranking.find(({ id }) => faults.has(id))!.rank;
}

const rows: Record<string, number>[] = [];
for await (const bug of reachableBugs(bugsJs())) {
  const { run } = bug;
  const own = new Set(run.rank().groups.flatMap(({ testIds }) => testIds));
  run.select({ ignoreBaseline: true });
  const { groups, tests } = run.rank();
  const ungrouped = {
    "failing tests": tests.failed,
    groups: groups.length,
    "ochiai, all failures": faultRank(bug, "ochiai"),
    "combined, all failures": faultRank(bug, "combined"),
  };
  const ownTests = groups.map(({ testIds }) => testIds.filter((test) => own.has(test)).length);
  run.select({ ignoreBaseline: true, group: ownTests.indexOf(Math.max(...ownTests)) + 1 });
  rows.push({
    ...ungrouped,
    "ochiai, the bug's group": faultRank(bug, "ochiai"),
    "combined, the bug's group": faultRank(bug, "combined"),
  });
}

console.log(`Without a baseline, the mean over ${rows.length} bugs of counts and of the fault's rank:`);
console.table(
  Object.fromEntries(Object.keys(rows[0]!).map((key) => [key, rounded(mean(rows.map((row) => row[key]!)))])),
);
