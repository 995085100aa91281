// Gives jobs to a live process, and loads or starts it anew when a job needs that.
import type { Way } from "../../generated/engine.js";

import type { Live } from "../runners/rerunner.ts";
import { LiveProcess } from "./live-process.ts";
import { type Job, type JobResult, type Launch, NEEDS_RESTART, type Note } from "./protocol.ts";
import type { Scratch } from "./scratch.ts";

/** How long the hooks that tear a suite down may take. */
const TEARDOWN_MS = 1000;
/** Unguarded tests may have real things to clean up. */
const OWN_TEARDOWN_MS = 10_000;

/** All that is known of the process. Whether it can be trusted is for the planner's controls to say. */
interface State {
  process: LiveProcess;
  /** The entry and the overlay that its modules were loaded with. Nothing if they can't be used again. */
  loaded?: string;
  /** The test files that are loaded. */
  files?: string[];
}

export class LiveRunner {
  #state?: State;

  constructor(
    readonly launch: Launch,
    private readonly live: Live,
    private readonly scratch: Scratch,
    private readonly testFiles: string[],
  ) {}

  /**
   * Gives no result if the process died or ran out of time. `limit` is told whether the job has to load files.
   * The notes are all those of the process; `firstNote` is where those of this job begin.
   */
  async run(
    wanted: Job,
    way: Way,
    limit: (loads: boolean) => AbortSignal,
  ): Promise<{ result?: JobResult; notes: readonly Note[]; firstNote: number }> {
    const { live, launch, testFiles } = this;
    const file = live.entryOf?.(wanted.file, launch, new Set(testFiles)) ?? wanted.file;
    const loaded = JSON.stringify([file, wanted.overlay]);
    const files = wanted.tests.map((test) => test.file);
    const lacksFile = files.some((path) => this.#state?.files?.includes(path) === false);
    const reload = way !== "repeat" || loaded !== this.#state?.loaded || lacksFile;
    const job = { ...wanted, file, reload, testFiles: reload ? testFiles : undefined };
    const signal = limit(reload);
    if (way === "restart" || (reload && !(await this.#state?.process.ask("unload", signal))))
      await this.end();

    const isStart = !this.#state;
    const state = (this.#state ??= this.#start(job));
    const { notes } = state.process.folder;
    const firstNote = isStart ? 0 : notes.all().length;
    const result = await state.process.ask(job, signal);
    if (result === NEEDS_RESTART) return this.run(wanted, "restart", limit);
    // Modules that loaded with a switch on keep what it did to them.
    if (reload) state.loaded = job.switch || result?.fileError ? undefined : loaded;
    if (reload) state.files = files;

    const all = notes.all();
    if (!result) await this.end();
    return { result, notes: all, firstNote };
  }

  #start(job: Job): State {
    const launch = { ...this.launch, ...this.live.commandLine(this.launch, job, this.scratch.bundle) };
    // A runner that waits for its first file reads its configuration and does its global set-up with no edit.
    const first = this.live.waitsToLoad ? { ...job, overlay: {}, switch: undefined } : job;
    return { process: new LiveProcess(this.scratch.newProcessFolder(), launch, first) };
  }

  async end(): Promise<void> {
    const ending = this.#state?.process;
    this.#state = undefined;
    const { allowed = [], isOwnCode } = ending?.folder.settings ?? {};
    await ending?.end(isOwnCode ? OWN_TEARDOWN_MS : allowed.length > 0 ? TEARDOWN_MS : 0);
  }
}
