/**
 * Usage: corpus STEP [PROJECT | BUG]... [--mode MODE]... [--force] [--budget SECONDS]
 * Real bugs, replayed from npm; by default all of them. The modes are coverage, change, experiments and all.
 *   replay      sets each bug up, and prints its folder and its command
 *   record      stores each bug's run
 *   experiment  adds experiments to the stored runs, without the change and with it; the budget is in CPU time
 *   measure     how soon the shipped weights reach each fault, from the stored runs
 * What is stored already is kept, unless --force is given.
 */
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { type Bug, findBugs } from "../corpus/manifest.ts";
import { MISSED, type Measured, honesty, meanSpan, measure, summary } from "../corpus/measure.ts";
import { replay } from "../corpus/replay.ts";
import { MODES, type Mode, experimentOn, loadBug, recordBug, storedRun, timesOf } from "../corpus/runs.ts";

const DEFAULT_BUDGET = 10;

const { values, positionals } = parseArgs({
  options: {
    mode: { type: "string", multiple: true },
    force: { type: "boolean" },
    budget: { type: "string" },
  },
  allowPositionals: true,
});
const [step = "", ...names] = positionals;
const bugs = findBugs(names);
const modes = (values.mode ?? Object.keys(MODES)) as Mode[];
const isStored = (bug: Bug, mode?: Mode): boolean => existsSync(storedRun(bug, mode));

async function record(): Promise<void> {
  for (const bug of bugs.filter((one) => values.force || !isStored(one))) {
    await recordBug(bug);
    const run = await loadBug(bug, "coverage");
    console.log(bug.name, run.summary().tests, `labelled with ${bug.failing} failing`);
    run.dispose();
  }
}

async function experiment(): Promise<void> {
  for (const bug of bugs.filter((one) => isStored(one))) {
    const wanted = modes
      .toReversed()
      .filter((mode) => MODES[mode].experiments && (values.force || !isStored(bug, mode)));
    if (wanted.length === 0) continue;
    await experimentOn(bug, wanted, Number(values.budget ?? DEFAULT_BUDGET));
    console.log(bug.name, timesOf(bug));
  }
}

async function measureMode(mode: Mode): Promise<void> {
  const results: (Measured & Pick<Bug, "name" | "inChange">)[] = [];
  for (const bug of bugs.filter((one) => isStored(one, mode))) {
    const run = await loadBug(bug, mode);
    const measured = measure(run.diagnose({ top: MISSED }).diagnoses, run.rank().ranking, bug);
    results.push({ name: bug.name, inChange: bug.inChange, ...measured });
    run.dispose();
  }
  console.log(`\n${mode}: ${results.length} of ${bugs.length} bugs are stored.`);
  if (results.length === 0) return;
  if (names.length > 0) console.table(results);

  const parts = {
    "all bugs": results,
    "in the change": results.filter(({ inChange }) => inChange),
    "outside it": results.filter(({ inChange }) => !inChange),
  };
  const rows = Object.entries(parts).flatMap(([part, some]) =>
    (["line", "function"] as const).map((level) => ({
      part,
      level,
      ...summary(some.map((one) => one[level])),
    })),
  );
  console.table(rounded(rows.filter((row) => row.bugs > 0)));
  console.log("First suspects, less and more confident:", rounded(honesty(results)));
  console.log("Lines per suspect in the top five:", rounded(meanSpan(results)));
}

const rounded = (figures: unknown): unknown =>
  JSON.parse(JSON.stringify(figures), (_, value) =>
    typeof value === "number" ? Number(value.toFixed(2)) : value,
  );

const STEPS: Record<string, () => Promise<void>> = {
  async replay() {
    for (const bug of bugs) console.log(bug.name, replay(bug.suite, bug), JSON.stringify(bug.suite.test));
  },
  record,
  experiment,
  async measure() {
    for (const mode of modes) await measureMode(mode);
  },
};

const perform = STEPS[step];
if (!perform) throw new Error(`There is no step "${step}". There are: ${Object.keys(STEPS).join(", ")}.`);
await perform();
