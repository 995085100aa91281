// Runs chosen tests under a chosen alteration, and starts, reloads and ends processes as that needs.
import { resolve } from "node:path";
import { type RunOptions, runTests, type TestRun } from "../../record/run-tests.ts";
import { recorderBundle } from "../../recorder-bundle.ts";
import { LIVE_RUNNERS } from "../agent/runners/index.ts";
import type { LiveRunner } from "../agent/runners/live-runner.ts";
import type { Budget } from "../budget.ts";
import {
  type Launch,
  type Limits,
  NEEDS_RESTART,
  type Report,
  type Round,
  type Switch,
} from "../protocol.ts";
import { agentVariables, LiveProcess } from "./live-process.ts";
import { NO_REPORT, Result, type Test, type Usual } from "./result.ts";
import { Scratch } from "./scratch.ts";

/** Texts to be read in place of the project's files, by path within the project. */
export type Overlay = ReadonlyMap<string, string>;

export interface Attempt {
  /** All of one entry. They run in their own order. */
  tests: Test[];
  overlay?: Overlay;
  /** Whether the overlay alters what the code does. One that only adds switches or watches calls does not. */
  isEdit?: boolean;
  switch?: Switch;
  /** What must be new: the project's modules, all that the runner makes anew for a test file, or the process. */
  fresh?: "modules" | "load" | "process";
  checkTypes?: boolean;
  usual?: Usual;
}

export interface Project {
  root: string;
  cwd: string;
  command: string[];
  tests: Test[];
}

const NO_OVERLAY: Overlay = new Map();

function limitsAfter({ steps, idleMs }: Usual): Limits {
  return { steps: 20 * steps + 100_000, idleMs: 3 * idleMs + 25 };
}

export class Lab {
  /** Absent for a runner that can't be taken over. Each round then runs the whole command. */
  #live?: { runner: LiveRunner; launch: Launch };
  #process?: LiveProcess;
  #loaded?: string;
  /** The test files that are loaded, if not all of the entry's are. */
  #loadedFiles?: Set<string>;
  /** Set when state that matters outlives the modules, as a global does. Every reload then takes a new process. */
  restartsToReload = false;
  #hasHadEdit = false;
  #checksTypes = false;
  /** Where the notes of the current process begin. */
  #firstNote = 0;
  readonly #scratch: Scratch;
  readonly #names = new WeakMap<Overlay, Record<string, string>>();
  readonly #testFiles: Set<string>;
  readonly #failingNames: Set<string>;
  #slowestStartMs = 0;
  /** Held here, since `AbortSignal.any` lets a timeout be garbage-collected before it is due. */
  #timeout?: AbortSignal;
  /** How much of the budget the latest start of a process and the latest reload took. */
  readonly costs = { startMs: 0, reloadMs: 0 };

  constructor(
    private readonly project: Project,
    private readonly budget: Budget,
  ) {
    this.#scratch = new Scratch(project.root);
    this.#testFiles = new Set(project.tests.map(this.#pathOf));
    this.#failingNames = new Set(
      project.tests.filter(({ error, hook }) => error !== undefined && !hook).map(({ name }) => name),
    );
  }

  get isLive(): boolean {
    return !!this.#live;
  }

  get hasOwnReload(): boolean {
    return !!this.#live?.runner.reloads;
  }

  async use(launch: Launch | undefined): Promise<void> {
    if (launch === this.#live?.launch) return;
    await this.#end();
    const runner = LIVE_RUNNERS.find(({ name }) => name === launch?.runner);
    this.#live = runner && launch && { runner, launch };
  }

  /** Tests with the same entry load together, and so can be in one attempt. */
  entryOf(test: Test): string {
    if (!this.#live) return "";
    const { runner, launch } = this.#live;
    return runner.entryOf?.(this.#pathOf(test), launch, this.#testFiles) ?? this.#pathOf(test);
  }

  /** Makes the next attempt load its modules afresh. */
  distrustState(): void {
    this.#loaded = undefined;
  }

  async run(attempt: Attempt): Promise<Result> {
    const result = await this.#runOnce(attempt);
    // Only a process that has had no edit may show the guards what is usual.
    const mustShowGuards = result.refused && !attempt.isEdit && !attempt.switch;
    return mustShowGuards ? this.#runOnce({ ...attempt, fresh: "process" }) : result;
  }

  /** Runs tests with no edit under the recorder, in a process of their own. The caller disposes of the result. */
  async record(tests: Test[], options: RunOptions): Promise<TestRun> {
    await this.#end();
    return this.#runCommand(this.#roundOf({ tests }, true), tests, options);
  }

  async close(): Promise<void> {
    try {
      await this.#end();
    } finally {
      this.#scratch.remove();
    }
  }

  readonly #pathOf = ({ file }: Test): string => resolve(this.project.root, file);

  #roundOf(attempt: Attempt, reload: boolean): Round {
    const { tests, overlay = NO_OVERLAY, usual } = attempt;
    const names =
      this.#names.get(overlay) ??
      Object.fromEntries(
        [...overlay].map(([file, text]) => [
          resolve(this.project.root, file),
          this.#scratch.keep(file, text),
        ]),
      );
    this.#names.set(overlay, names);
    return {
      file: tests[0] ? this.entryOf(tests[0]) : "",
      tests: tests.map((test) => ({ id: test.id, name: test.name, file: this.#pathOf(test) })),
      wholeFile: tests.some(({ hook }) => hook),
      reload,
      testFiles: reload ? [...this.#testFiles] : undefined,
      overlay: names,
      guarded: this.#hasHadEdit,
      checkTypes: !!attempt.checkTypes,
      switch: attempt.switch,
      limits: usual && limitsAfter(usual),
    };
  }

  async #runOnce(attempt: Attempt): Promise<Result> {
    this.budget.check();
    const [started, spentBefore] = [performance.now(), this.budget.spentMs];
    const { file, overlay, checkTypes } = this.#roundOf(attempt, false);
    const wanted = JSON.stringify([file, overlay, checkTypes]);
    const files = new Set(attempt.tests.map((test) => test.file));
    const lacksFile = [...files].some((path) => this.#loadedFiles?.has(path) === false);
    const reload = !!attempt.fresh || wanted !== this.#loaded || lacksFile;
    if (reload && this.#takesNewProcess(attempt)) await this.#end();
    const isStart = !this.#process;
    const limit = this.#timeLimit(attempt, reload, isStart);
    if (reload && this.#process && !(await this.#process.ask("unload", limit))) await this.#end();
    if (!this.#process) [this.#firstNote, this.#checksTypes] = [this.#scratch.notes.all().length, checkTypes];
    if (reload) this.#loadedFiles = !this.hasOwnReload && this.#process ? files : undefined;

    this.#hasHadEdit ||= !!attempt.isEdit || !!attempt.switch;
    const round = this.#roundOf(attempt, reload);
    const notesBefore = this.#scratch.notes.all().length;
    const report = this.#live
      ? await this.#runLive(round, this.#live, limit)
      : await this.#runAnew(round, attempt.tests, limit);
    if (report === NEEDS_RESTART) {
      this.costs.reloadMs = this.costs.startMs;
      return this.#runOnce({ ...attempt, fresh: "process" });
    }
    const notes = this.#scratch.notes.all();
    const texts = new Set(
      notes.slice(this.#firstNote).flatMap((note) => (note.type === "served" ? note.text : [])),
    );
    const ms = performance.now() - started;

    // Modules that loaded with a switch on keep what it did to them.
    this.#loaded = !this.#process || (reload && attempt.switch) ? undefined : wanted;
    if (!report || !this.#live) await this.#end();
    if (!report) this.budget.check();
    const cost = this.budget.spentMs - spentBefore;
    if (report && isStart)
      [this.costs.startMs, this.#slowestStartMs] = [cost, Math.max(this.#slowestStartMs, ms)];
    if (report && reload && (!isStart || !this.#live || this.restartsToReload)) this.costs.reloadMs = cost;
    return new Result(report ?? NO_REPORT, {
      refused: notes.slice(notesBefore).some(({ type }) => type === "refused"),
      served: [...(attempt.overlay?.keys() ?? [])].filter((path) =>
        texts.has(overlay[resolve(this.project.root, path)] ?? ""),
      ),
      ms,
      pathOf: this.#pathOf,
      failingNames: this.#failingNames,
    });
  }

  #takesNewProcess({ fresh, checkTypes = false }: Attempt): boolean {
    // Type checks are set as a process starts.
    const isBeyondModules = fresh === "load" || checkTypes !== this.#checksTypes;
    return fresh === "process" || this.restartsToReload || (isBeyondModules && !this.hasOwnReload);
  }

  /** The last resort, for an edit that blocks the process where no step is counted. */
  #timeLimit({ usual }: Attempt, reload: boolean, isStart: boolean): AbortSignal {
    if (!usual) return this.budget.signal;
    const loadMs = isStart || reload ? 2000 + 3 * this.#slowestStartMs : 0;
    this.#timeout = AbortSignal.timeout(Math.ceil(2000 + 4 * usual.ms + loadMs));
    return AbortSignal.any([this.budget.signal, this.#timeout]);
  }

  async #runLive(
    round: Round,
    { runner, launch }: { runner: LiveRunner; launch: Launch },
    limit: AbortSignal,
  ): ReturnType<LiveProcess["ask"]> {
    if (!this.#process) {
      // A runner that can reload reads its configuration and does its global set-up with no edit.
      this.#scratch.announce(
        runner.reloads ? { ...round, overlay: {}, guarded: false, switch: undefined } : round,
      );
      this.#process = new LiveProcess(this.#scratch, runner, launch, round);
      if (!(await this.#process.ready(limit))) return limit.aborted ? undefined : this.#failedToLoad();
    }
    this.#scratch.announce(round);
    return this.#process.ask(round, limit);
  }

  async #failedToLoad(): Promise<Report> {
    await this.#end();
    return { ...NO_REPORT, stopped: false, fileError: "The runner ended before its first test." };
  }

  async #runAnew(round: Round, tests: Test[], signal: AbortSignal): Promise<Report | undefined> {
    const run = await this.#runCommand(round, tests, { exclude: ["**"], signal });
    run.dispose();
    const outcomes = run.tests
      .filter(({ outcome }) => outcome !== "skipped")
      .map(({ name, file, outcome, error }) => ({
        name,
        file: file && resolve(run.root, file),
        error: outcome === "failed" ? (error?.message ?? "failed") : undefined,
      }));
    return run.cancelled ? undefined : { ...NO_REPORT, stopped: false, outcomes };
  }

  async #runCommand(round: Round, tests: Test[], options: RunOptions): Promise<TestRun> {
    this.budget.check();
    this.#scratch.announce(round);
    const launch = this.#live?.launch;
    const command = launch ? [launch.execPath, ...launch.execArgv, ...launch.argv] : this.project.command;
    try {
      return await runTests(command, {
        signal: this.budget.signal,
        ...options,
        cwd: launch?.cwd ?? this.project.cwd,
        only: tests,
        countsOnly: true,
        output: "ignore",
        preloads: [recorderBundle("agent.cjs")],
        env: { ...launch?.env, ...agentVariables(this.#scratch, round), npm_config_ignore_scripts: "true" },
      });
    } finally {
      this.#scratch.killProcesses();
      this.#scratch.putFilesBack();
    }
  }

  async #end(): Promise<void> {
    const ending = this.#process;
    [this.#process, this.#loaded, this.#hasHadEdit] = [undefined, undefined, false];
    await ending?.end();
  }
}
