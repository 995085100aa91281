/**
 * `why FILE`, `rank` and `report` at a usual size, and with ten times as much of one thing. Needs GNU time.
 * Usage: scale.bench.ts [--rounds N] [tests | failures | ...]
 */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cliPath, scratchFolder } from "../support/cli.ts";
import { costOf, medianCosts } from "./measure.ts";
import { type Size, sizedRun } from "./sized-run.ts";

const USUAL: Size = {
  tests: 1000,
  failures: 10,
  statements: 10_000,
  changedLines: 200,
  shards: 4,
  trace: 50,
  experiments: 500,
};

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "3" } },
  allowPositionals: true,
});

async function costsAt(size: Size) {
  const shards = scratchFolder(Object.fromEntries(sizedRun(size).map((bytes, n) => [`${n}.json.gz`, bytes])));
  const cost =
    (command: string, ...flags: string[]) =>
    () =>
      costOf([process.execPath, cliPath, command, shards, "--jobs=1", ...flags]);
  const report = cost("report", "--out", join(scratchFolder(), "report.html"));
  return medianCosts({ why: cost("why"), rank: cost("rank"), report }, Number(values.rounds));
}

const usual = await costsAt(USUAL);
console.log(`The usual size is ${JSON.stringify(USUAL)}. It takes, in s and MB:`);
console.table(usual);

const ratios: Record<string, object> = {};
for (const key of (positionals.length > 0 ? positionals : Object.keys(USUAL)) as (keyof Size)[]) {
  const costs = await costsAt({ ...USUAL, [key]: USUAL[key] * 10 });
  const times = (command: keyof typeof usual): number =>
    Number((costs[command].cpu / usual[command].cpu).toFixed(1));
  ratios[key] = {
    why: times("why"),
    rank: times("rank"),
    report: times("report"),
    "rank, MB": costs.rank.memory,
  };
}
console.log("With ten times as much of one thing, as multiples of that CPU time:");
console.table(ratios);
