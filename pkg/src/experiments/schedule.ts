// Decides which experiment comes next, and how much of the budget it may take.
import type { RunOptions } from "../record/run-tests.ts";
import type { Allowance } from "./budget.ts";
import { checkSample, confirm } from "./checks.ts";
import { compareCoverage } from "./coverage-alone.ts";
import { EDIT_KINDS } from "./edits/kinds/index.ts";
import { EditBatch } from "./edits/try-edits.ts";
import type { Failure, Investigation } from "./investigation.ts";
import type { Test } from "./lab/result.ts";
import type { Launch } from "./protocol.ts";
import { reproduce } from "./reruns.ts";
import { sharesLines, type Suspect } from "./suite.ts";
import type { Trial } from "./trial.ts";
import { UndoSearch } from "./undo/try-undos.ts";
import { watchValues } from "./values/watch-values.ts";

const MOST_DIAGNOSES = 4;
/** Suspects in the first batch of edits. The others are tried only if that finds no repair. */
const FIRST_SUSPECTS = 30;
/** Suspects to edit when an undo of several lines passes the tests already. An edit may show which of them matters. */
const BESIDE_UNDO = 8;
const MOST_CONFIRMATIONS = 4;
/** Recording a test alone can take as long as so many starts of its runner. */
const STARTS_PER_RECORDING = 8;

export class Schedule {
  /** The share of the remaining time that goes to the current diagnosis. */
  #portion = 1;
  readonly #recordedAlone = new Set<number>();

  constructor(
    private readonly investigation: Investigation,
    private readonly launches: Launch[],
    private readonly recordOptions: RunOptions,
  ) {}

  async run(keepsValues: boolean): Promise<void> {
    const { investigation } = this;
    const groups = investigation.suite
      .diagnoses()
      .slice(0, MOST_DIAGNOSES)
      .map(({ tests }) => tests);
    for (const [index, tests] of groups.entries()) {
      if (this.#isRepaired(tests)) continue;
      // The largest diagnosis comes first, and gets the most.
      this.#portion = index === groups.length - 1 ? 1 : 0.75;
      const failure = await this.#reproduce(tests);
      if (failure) await this.#investigate(failure, keepsValues);
      const { budget, lab } = investigation;
      const hasTime = !failure || budget.leftMs * this.#portion > 2 * lab.costs.startMs;
      if (!this.#isRepaired(tests) && hasTime) await this.#recordAlone(tests);
    }
  }

  /** Time for the values is kept back, and for a confirmation once there is something to confirm. */
  #share(fraction: number): Allowance {
    const { budget, lab, trials } = this.investigation;
    const mustConfirm = trials.some(
      (trial) => !trial.patch && trial.isPromising && trial.alteration.mayRepair,
    );
    const keepMs = 2 * lab.costs.reloadMs + (mustConfirm ? 1.5 : 0.3) * lab.costs.startMs;
    return budget.share(fraction * this.#portion, keepMs);
  }

  #isRepaired(tests: Test[]): boolean {
    return this.investigation.trials.some(
      (trial) => trial.patch && tests.every((test) => trial.outcomes.get(test)),
    );
  }

  /** A command may start several runners, and only one of them has these tests. */
  async #reproduce(tests: Test[]): Promise<Failure | undefined> {
    const { investigation } = this;
    const known = investigation.reruns.length;
    const distinct = this.launches.filter(
      (launch, index, all) => index === all.findIndex((other) => isSameRunner(launch, other)),
    );
    for (const launch of distinct.length > 0 ? distinct : [undefined]) {
      await investigation.lab.use(launch);
      investigation.lab.restartsToReload = false;
      const failure = await reproduce(investigation, tests, this.#share(0.3));
      if (failure || investigation.reruns.length > known) return failure;
    }
    return undefined;
  }

  async #recordAlone(tests: Test[]): Promise<void> {
    const { investigation } = this;
    const rerun = investigation.reruns.find(
      ({ test, failed }) => failed > 0 && tests.some(({ id }) => id === test),
    );
    if (!rerun || this.#recordedAlone.has(rerun.test)) return;
    this.#recordedAlone.add(rerun.test);
    investigation.say("Recording a failing test alone");
    await compareCoverage(investigation, rerun, this.recordOptions, this.#share(0.7));
  }

  async #investigate(failure: Failure, keepsValues: boolean): Promise<void> {
    const { investigation } = this;
    await new UndoSearch(investigation, failure, this.#share(0.7)).run(investigation.suspectsOf(failure));
    const undos = this.#promising(failure);
    // When one line is to blame, no edit could point more closely.
    if (!undos.some(isOneLine)) await this.#tryEdits(failure, undos.length > 0);
    // Before the confirmation, which ends the process that has the tests loaded and may use up the time.
    if (keepsValues) await watchValues(investigation, failure, this.#share(1));

    const goOn = investigation.budget.share(this.#portion);
    let confirmations = 0;
    for (const trial of this.#promising(failure)) {
      if (!goOn() || this.#isRepaired(failure.tests) || confirmations === MOST_CONFIRMATIONS) break;
      // A check costs far less than the new process that it may save.
      if (!trial.isChecked) await checkSample(investigation, [trial], goOn);
      if (!trial.isPromising) continue;
      confirmations++;
      investigation.say("Confirming a repair in a new process");
      await confirm(investigation, trial, goOn);
    }
  }

  async #tryEdits(failure: Failure, hasUndo: boolean): Promise<void> {
    const { investigation } = this;
    const { budget, lab } = investigation;
    const suspects = investigation.suspectsOf(failure).slice(0, hasUndo ? BESIDE_UNDO : FIRST_SUSPECTS);
    const isDone = (): boolean => hasUndo || this.#promising(failure).some(isPlausible) || !this.#share(1)();
    const check = async (trials: Trial[]): Promise<void> => {
      investigation.say("Checking the tests that passed");
      await checkSample(investigation, trials, this.#share(0.6));
    };

    const first = new EditBatch(investigation, failure, suspects);
    await check(await first.tryLive(this.#share(hasUndo ? 0.25 : 0.65)));
    if (!isDone()) await check(await first.trySlow(this.#share(lab.isLive ? 0.35 : 0.8)));
    // It may bring new suspects, whose work the test otherwise finds done.
    if (!hasUndo && budget.leftMs * this.#portion > STARTS_PER_RECORDING * lab.costs.startMs)
      await this.#recordAlone(failure.tests);
    if (isDone() || !lab.isLive) return;

    const others = investigation
      .suspectsOf(failure)
      .filter((suspect) => !suspects.some((tried) => isSame(tried, suspect)));
    const second = new EditBatch(investigation, failure, others);
    await check(await second.tryLive(this.#share(0.7)));
    for (const batch of [second, first]) if (!isDone()) await check(await batch.trySlow(this.#share(0.6)));
  }

  /** Alterations that may be repairs: those of the likeliest suspect first, and of those the most natural. */
  #promising(failure: Failure): Trial[] {
    const trials = this.investigation.trials.filter(
      (trial) => trial.failure === failure && trial.isPromising && trial.alteration.mayRepair,
    );
    if (trials.length < 2) return trials;
    const suspects = this.investigation.suspectsOf(failure);
    const rank = ({ alteration: { places } }: Trial): number => {
      const index = suspects.findIndex((suspect) => places.some((place) => sharesLines(suspect, place)));
      return index < 0 ? suspects.length : index;
    };
    return trials.sort((a, b) => rank(a) - rank(b) || naturalness(a) - naturalness(b));
  }
}

const isSame = (a: Suspect, b: Suspect): boolean => a.file === b.file && a.line === b.line;

const isSameRunner = (a: Launch, b: Launch): boolean =>
  JSON.stringify([a.runner, a.cwd, a.execArgv, a.argv]) ===
  JSON.stringify([b.runner, b.cwd, b.execArgv, b.argv]);

/** Lower is better. An undo, which is no kind of edit, comes before them all. */
const naturalness = ({ alteration }: Trial): number =>
  EDIT_KINDS.findIndex(({ id }) => id === alteration.kind);

/** An edit that only takes code away often passes the tests far from the fault, so it is no reason to stop looking. */
const isPlausible = (trial: Trial): boolean =>
  trial.isChecked && !EDIT_KINDS[naturalness(trial)]?.removesCode;

function isOneLine({ minimal, alteration: { places } }: Trial): boolean {
  return minimal && places.length === 1 && places.every(({ line, endLine }) => line === endLine);
}
