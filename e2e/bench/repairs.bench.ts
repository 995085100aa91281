/**
 * Usage: repairs [PROJECT | BUG]...
 * Applies each repair that `why` shows for the corpus, with git, and runs the plain suite.
 * It needs the runs that `corpus experiment` stores.
 */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { type Bug, findBugs } from "../corpus/manifest.ts";
import { isFault } from "../corpus/measure.ts";
import { replay } from "../corpus/replay.ts";
import { loadBug, storedRun } from "../corpus/runs.ts";

/** Each patch, and whether its suspect is the fault. */
async function repairsOf(bug: Bug): Promise<Map<string, boolean>> {
  const repairs = new Map<string, boolean>();
  for (const mode of (["all", "experiments"] as const).filter((one) => existsSync(storedRun(bug, one)))) {
    const run = await loadBug(bug, mode);
    for (const suspect of run.diagnose().diagnoses.flatMap(({ suspects }) => suspects)) {
      const diff = suspect.repair?.diff;
      if (diff) repairs.set(diff, repairs.get(diff) || isFault(suspect, bug));
    }
    run.dispose();
  }
  return repairs;
}

const totals = { shown: 0, pass: 0, atFault: 0 };
for (const bug of findBugs(process.argv.slice(2))) {
  for (const [input, atFault] of await repairsOf(bug)) {
    const cwd = replay(bug.suite, bug);
    execFileSync("git", ["apply"], { cwd, input, stdio: "pipe" });
    const [program = "", ...values] = bug.suite.test;
    const passes = spawnSync(program, values, { cwd, stdio: "ignore" }).status === 0;
    console.log(bug.name, { passes, atFault }, passes ? "" : `\n${input}`);
    totals.shown++;
    totals.pass += Number(passes);
    totals.atFault += Number(atFault);
  }
}
console.log(totals);
if (totals.pass < totals.shown) process.exitCode = 1;
