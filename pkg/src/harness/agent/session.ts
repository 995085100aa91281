// What every process under experiment knows: the current job, and the notes that all of them share.
import fs from "node:fs";
import { join } from "node:path";
import timers from "node:timers";
import { withRealFs } from "../../record/node/real-fs.ts";
import { IS_TESTING } from "../../record/settings.ts";
import { JsonLines } from "../json-lines.ts";
import {
  type AgentSettings,
  type Job,
  type Note,
  pathsIn,
  RUNNER_VARIABLE,
  STARTED_BY_TEST_VARIABLE,
} from "../protocol.ts";
import { CallLog } from "./call-log.ts";
import { StepLog } from "./step-log.ts";
import { Switchboard } from "./switchboard.ts";

const { readFileSync } = fs;
const { parse } = JSON;
const { setImmediate } = timers;

export class Session {
  readonly paths: ReturnType<typeof pathsIn>;
  readonly notes: JsonLines<Note>;
  readonly switchboard = new Switchboard();
  readonly calls = new CallLog();
  /** A live process hands them over with each job. Any other may be killed at any time. */
  readonly steps = new StepLog(() => this.#isLive || setImmediate(() => this.noteSteps(false)).unref());
  readonly #isLive = !!process.env[RUNNER_VARIABLE];

  /** Set while a live process does a job. */
  hasJob = false;
  readonly #isStartedByTest = !!process.env[STARTED_BY_TEST_VARIABLE];
  readonly #served = new Set<string>();
  #job?: Job;

  constructor(readonly settings: AgentSettings) {
    this.paths = pathsIn(settings.folder);
    this.notes = new JsonLines(this.paths.notes);
    const { switch: on, limits } = this.job;
    this.switchboard.reset(on, limits?.steps);
    process.on("exit", () => this.noteSteps(false));
  }

  /** The process that runs the tests is told of each job. The others look it up. */
  get job(): Job {
    return this.#job ?? (parse(withRealFs(() => readFileSync(this.paths.job, "utf8"))) as Job);
  }

  set job(job: Job) {
    this.#job = job;
  }

  /** Whether a test, a hook or the loading of a test file is under way. In a fresh process, the recorder knows. */
  get isTesting(): boolean {
    return (
      this.hasJob ||
      this.#isStartedByTest ||
      !!(Reflect.get(process, IS_TESTING) as (() => boolean) | undefined)?.()
    );
  }

  /** Where a runner's own write to an absolute path goes instead. */
  divertedPath(path: string): string {
    return join(this.paths.diverted, path.replace(":", ""));
  }

  noteSteps(isLoading: boolean): void {
    const batch = this.steps.take();
    if (batch.counts.length > 0) this.notes.add({ type: "steps", isLoading, ...batch });
  }

  noteServed(text: string): void {
    if (!this.#served.has(text)) this.notes.add({ type: "served", text });
    this.#served.add(text);
  }
}
