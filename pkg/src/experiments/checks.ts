// Runs the other tests under an alteration that has helped, and confirms the best ones as repairs.
import type { Allowance } from "./budget.ts";
import type { Investigation } from "./investigation.ts";
import type { Attempt, Lab } from "./lab/lab.ts";
import type { Result, Test } from "./lab/result.ts";
import { patchOf } from "./patch.ts";
import type { Trial } from "./trial.ts";

/** A first check takes only so many tests for each alteration. A confirmation takes them all. */
const SAMPLE = { failing: 12, entries: 3 };
/** Most alterations break some of the first few passing tests, so each gets those before any gets more. */
const PASSING_PER_STAGE = [12, 48];
/** A repair that time did not allow to check on every test that reaches it must have passed this many. */
const ENOUGH_CHECKED = 100;

/** What tests are taken to need until they have been run with no edit. */
const GUESS = { idleMs: 200, msPerTest: 20 };

/** Entries come in the order of their first tests. */
function byEntry(lab: Lab, tests: Test[]): Map<string, Test[]> {
  const entries = new Map<string, Test[]>();
  for (const test of new Set(tests)) {
    const entry = lab.entryOf(test);
    if (!entries.has(entry)) entries.set(entry, []);
    entries.get(entry)?.push(test);
  }
  return entries;
}

function withPrelude(lab: Lab, { failure: { prelude } }: Trial, tests: Test[]): Test[] {
  const isOfEntry = (earlier: Test): boolean => !!tests[0] && lab.entryOf(earlier) === lab.entryOf(tests[0]);
  return [...tests, ...prelude.filter(isOfEntry)];
}

const isPassing = (test: Test): boolean => test.error === undefined;

/** A passing test counts as broken only if it passes without the alteration in the same company. */
function noteBatch(trial: Trial, tests: Test[], result: Result, control?: Result): void {
  const failing = tests.filter((test) => !isPassing(test));
  const trusted = tests.filter((test) => isPassing(test) && (control?.passed(test) ?? true));
  if (!result.isVoid)
    return void trial.note(
      [...failing, ...trusted].filter((test) => result.ran(test) || result.report.fileError),
      result,
    );
  // The round was cut short. The test at which that happened has failed, and the rest are unknown.
  const candidates = [...failing, ...trusted];
  const culprit =
    candidates.find((test) => result.errorOf(test) !== undefined) ??
    candidates.find((test) => !result.ran(test));
  if (!control?.isVoid) trial.note(culprit ? [culprit] : candidates.slice(-1), result);
}

/** Runs tests on the files as they would be saved. The control is run only if some passing test does not pass. */
async function runPlainly(lab: Lab, trial: Trial, tests: Test[], how: Partial<Attempt>): Promise<Result> {
  const company = withPrelude(lab, trial, tests);
  const attempt: Attempt = {
    tests: company,
    overlay: trial.alteration.files?.(),
    isEdit: true,
    fresh: "modules",
    ...how,
  };
  const { ms, idleMs } = trial.failure.control;
  const guess = { steps: 0, idleMs: idleMs + GUESS.idleMs, ms: ms + GUESS.msPerTest * tests.length };
  let result = await lab.run({ ...attempt, usual: guess });
  let control: Result | undefined;
  if (result.isVoid || tests.some((test) => isPassing(test) && !result.passed(test))) {
    control = await lab.run({ tests: company, fresh: "modules" });
    const wasTooStrict = control.idleMs > guess.idleMs || control.ms > guess.ms;
    if (result.refused || (result.isVoid && wasTooStrict))
      result = await lab.run({ ...attempt, usual: control });
  }
  noteBatch(trial, tests, result, control);
  return result;
}

async function runSwitched(lab: Lab, batches: [Trial, Test[]][], goOn: Allowance): Promise<void> {
  const overlay = batches[0]?.[0].alteration.live?.overlay;
  const all = batches.flatMap(([trial, tests]) => withPrelude(lab, trial, tests));
  const usual = await lab.run({ tests: [...new Set(all)], overlay });
  for (const [trial, wanted] of batches) {
    const tests = wanted.filter((test) =>
      isPassing(test) ? usual.passed(test) : usual.errorOf(test) !== undefined,
    );
    if (!goOn() || tests.length === 0) continue;
    noteBatch(
      trial,
      tests,
      await lab.run({ tests, overlay, usual, switch: { id: trial.alteration.live?.id ?? -1 } }),
      usual,
    );
    const broken = trial.broken.slice(0, 1);
    // The edit may have spoiled state that outlasts it.
    if (broken[0] && !(await lab.run({ tests: broken, overlay, usual })).passed(broken[0]))
      lab.distrustState();
  }
}

function sampleFor(lab: Lab, trial: Trial, mostPassing: number): Map<string, Test[]> {
  const { samples, tests } = trial.failure;
  const entries = [...byEntry(lab, [...samples, ...trial.reach.direct, ...tests, ...trial.reach.all])];
  const nearness = (test: Test): number => Math.abs(test.id - (samples[0]?.id ?? 0));
  const direct = new Set(trial.reach.direct);
  return new Map(
    entries.slice(0, SAMPLE.entries).map(([entry, all]) => {
      const left = all.filter((test) => !trial.outcomes.has(test) && !test.hook);
      const passing = left
        .filter(isPassing)
        .sort((a, b) => Number(direct.has(b)) - Number(direct.has(a)) || nearness(a) - nearness(b));
      return [
        entry,
        [
          ...left.filter((test) => !isPassing(test)).slice(0, SAMPLE.failing),
          ...passing.slice(0, mostPassing),
        ],
      ];
    }),
  );
}

/** The first alteration of each line, then the second of each, so that no line goes unchecked for another's many. */
function byTurns(trials: Trial[]): Trial[] {
  const counts = new Map<string, number>();
  const turns = trials.map((trial) => {
    const line = trial.alteration.places.map(({ file, line }) => `${file}:${line}`).join();
    counts.set(line, (counts.get(line) ?? 0) + 1);
    return { trial, turn: counts.get(line) ?? 0 };
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ trial }) => trial);
}

/** Runs a sample of the other failing tests, and of the passing ones that reach each place. Those that break some drop out. */
export async function checkSample({ lab }: Investigation, trials: Trial[], goOn: Allowance): Promise<void> {
  const helpful = byTurns(trials.filter((trial) => trial.mended.length > 0 && trial.alteration.files));
  // An alteration that needs a reload gets all its tests at once.
  const [live, slow] = [
    helpful.filter(({ alteration }) => alteration.live),
    helpful.filter(({ alteration }) => !alteration.live),
  ];
  for (const mostPassing of PASSING_PER_STAGE) await checkStage(lab, live, mostPassing, goOn);
  await checkStage(
    lab,
    slow,
    PASSING_PER_STAGE.reduce((sum, count) => sum + count),
    goOn,
  );
}

async function checkStage(lab: Lab, trials: Trial[], mostPassing: number, goOn: Allowance): Promise<void> {
  const samples = trials.map((trial) => ({ trial, entries: sampleFor(lab, trial, mostPassing) }));
  for (const entry of new Set(samples.flatMap(({ entries }) => [...entries.keys()]))) {
    const batches = samples
      .map(({ trial, entries }): [Trial, Test[]] => [trial, entries.get(entry) ?? []])
      .filter(([trial, tests]) => tests.length > 0 && trial.broken.length === 0);
    const switched = batches.filter(([trial]) => trial.alteration.live);
    if (switched.length > 0 && goOn()) await runSwitched(lab, switched, goOn);
    for (const [trial, tests] of batches)
      if (!trial.alteration.live && goOn()) await runPlainly(lab, trial, tests, {});
  }
}

/**
 * Runs the failing tests, and all the passing ones that the alteration could break, in a new process with no
 * switches and with the project's type checks. If they pass, the trial gets its patch.
 */
export async function confirm({ lab, suite }: Investigation, trial: Trial, goOn: Allowance): Promise<void> {
  const { failure, reach } = trial;
  const batches = [
    ...byEntry(lab, [...failure.samples, ...failure.tests, ...reach.all, ...suite.failing]).values(),
  ];
  const files = [...(trial.alteration.files?.() ?? [])];
  const patch = patchOf(files.map(([file, after]) => ({ file, before: suite.text(file) ?? "", after })));
  const confirmed = new Set<Test>();
  for (const [index, tests] of batches.entries()) {
    if (index > 0 && !goOn()) break;
    const fresh = index === 0 ? "process" : "modules";
    const result = await runPlainly(lab, trial, tests, { fresh, checkTypes: true });
    const isRefuted =
      !trial.isPromising ||
      (result.report.strayError && tests.every((test) => result.passed(test))) ||
      tests.some((test) => failure.tests.includes(test) && !result.passed(test));
    for (const test of tests) if (result.passed(test) || !result.isVoid) confirmed.add(test);
    const isChecked = reach.direct.every((test) => confirmed.has(test)) || confirmed.size >= ENOUGH_CHECKED;
    // After each batch, since the budget may end the next one.
    trial.patch =
      !isRefuted && isChecked && failure.tests.every((test) => confirmed.has(test)) ? patch : undefined;
    if (isRefuted) return;
  }
}
