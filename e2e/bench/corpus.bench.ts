/**
 * Usage: corpus STEP [--force] [PROJECT | BUG]... Real bugs, replayed from npm; by default all of them.
 *   replay      sets each bug up, and prints its folder and its command
 *   record      stores each bug's run, unless it is stored already
 */
import { existsSync, rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { load } from "faultlens";
import { findBugs } from "../corpus/manifest.ts";
import { replay } from "../corpus/replay.ts";
import { recordBug, storedRun } from "../corpus/runs.ts";

const { values, positionals } = parseArgs({
  options: { force: { type: "boolean" } },
  allowPositionals: true,
});
const [step, ...names] = positionals;

for (const bug of findBugs(names)) {
  if (step === "replay") console.log(bug.name, replay(bug.suite, bug), bug.suite.test);
  else if (step === "record") {
    if (values.force) rmSync(storedRun(bug), { force: true });
    if (existsSync(storedRun(bug))) continue;
    recordBug(bug);
    const run = await load(storedRun(bug));
    console.log(bug.name, run.summary().tests, `labelled with ${bug.failing} failing`);
    run.dispose();
  } else throw new Error(`There is no step "${step}".`);
}
