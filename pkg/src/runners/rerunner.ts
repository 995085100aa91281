// What experiments need of a test runner: to start it again by itself, and perhaps to keep it live.
import { realpathSync } from "node:fs";
import type { TestResult } from "../../generated/engine.js";
import type { Deadline } from "../harness/agent/deadline.ts";
import type { Session } from "../harness/agent/session.ts";
import type { Job, Launch } from "../harness/protocol.ts";
import { mask } from "../secrets/index.ts";

export type CommandLine = Partial<Pick<Launch, "execArgv" | "argv">>;

/** `bundle` gives the path of one of the files that run inside the processes under test. */
type CommandLineFor = (launch: Launch, job: Job, bundle: (name: string) => string) => CommandLine;

export interface Rerunner {
  name: string;
  /** Absent if it is that of the package with the runner's name. */
  version?: string;
  /**
   * Calls back in the runner's own process, before any test runs. It may call again with arguments to add, so that
   * a later run has the seed that this one chose.
   */
  recognise(found: (more?: CommandLine) => void): void;
  /** For a fresh process: without coverage, reports and whatever else an experiment has no use for. */
  commandLine?: CommandLineFor;
  live?: Live;
}

export interface Live {
  /** Whether it waits before it loads a test file, and can load any. If not, the first job loads as the process starts. */
  waitsToLoad: boolean;
  /** The file to load for a test that is defined in `file`. Absent if that is the file itself. */
  entryOf?(file: string, launch: Launch, testFiles: ReadonlySet<string>): string;
  commandLine: CommandLineFor;
  /** Calls `serve` in the process that runs tests. When that resolves, the runner may tear down and end. */
  takeOver(session: Session, serve: (driver: Driver) => Promise<void>): void;
}

/** A runner's live process, which has been stopped before its first test. */
export interface Driver {
  /** Whether it fails a test once the event loop is empty, so that nothing else may keep the process alive. */
  endsStuckTests?: boolean;
  /** Whether `load` can do what the job needs. Absent if it always can. */
  canLoad?(job: Job): boolean;
  /** Loads the job's test file and the project's modules afresh. Throws if the file fails to load. */
  load(job: Job): Promise<void>;
  /** Runs the hooks that end the loaded file. */
  unload?(): Promise<void>;
  /** Runs the chosen tests with their hooks. */
  run(choice: Choice, deadline: Deadline): Promise<TestResult[]>;
}

/** Which tests a job wants. Tests with the same title in one file go together. */
export class Choice {
  constructor(private readonly job: Job) {}

  has(title: string, file?: string): boolean {
    const name = mask(title);
    return this.job.tests.some((test) => (test.name ?? name) === name && (!file || file === test.file));
  }

  /** Whether a wanted test may lie within the suite or test of this title. */
  reaches(title: string): boolean {
    const start = `${mask(title)} `;
    return this.has(title) || this.job.tests.some((test) => test.name?.startsWith(start));
  }
}

export function messageOf(error: unknown): string {
  const message = typeof error === "string" ? error : (error as Partial<Error> | null | undefined)?.message;
  return typeof message === "string" ? mask(message.slice(0, 4000)) : "";
}

/** Whether this process runs a command of the package, however that is linked. */
export function isCommandOf(name: string): boolean {
  try {
    return realpathSync(process.argv[1] ?? "")
      .replaceAll("\\", "/")
      .includes(`/node_modules/${name}/`);
  } catch {
    return false;
  }
}
