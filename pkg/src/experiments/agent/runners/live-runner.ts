// What experiments need of a test runner.
import type { Launch, Outcome, Round } from "../../protocol.ts";
import type { Deadline } from "../deadline.ts";
import type { Session } from "../session.ts";

/** A runner's live process, which has been stopped before its first test. */
export interface Driver {
  /** Whether it fails a test once the event loop is empty, so that nothing else may keep the process alive. */
  endsStuckTests?: boolean;
  /** Whether `load` can do what the round needs. Absent if it always can. */
  canLoad?(round: Round): boolean;
  /** Loads the round's test file and the project's modules afresh. Throws if the file fails to load. */
  load(round: Round): Promise<void>;
  /** Runs the hooks that end the loaded file. */
  unload?(): Promise<void>;
  /** Runs the chosen tests with their hooks. */
  run(choice: Choice, deadline: Deadline): Promise<Outcome[]>;
}

export interface LiveRunner {
  name: string;
  /** Whether it waits before it loads a test file, and can load any. If not, the first round loads as the process starts. */
  reloads: boolean;
  /** Calls back in the runner's own process, before any test runs. */
  recognise(found: () => void): void;
  /** The file to load for a test that is defined in `file`. Absent if that is the file itself. */
  entryOf?(file: string, launch: Launch, testFiles: ReadonlySet<string>): string;
  /** The arguments for Node.js. Absent if they are those of the launch. */
  commandLine?(launch: Launch, entry: string): string[];
  /** Calls `serve` in the process that runs tests. When that resolves, the runner may tear down and end. */
  takeOver(session: Session, serve: (driver: Driver) => Promise<void>): void;
}

/** Which tests a round wants. Tests with the same title in one file go together. */
export class Choice {
  readonly #files = new Map<string, Set<string>>();

  constructor(private readonly round: Round) {
    for (const { file, name } of round.tests)
      this.#files.set(name, (this.#files.get(name) ?? new Set()).add(file));
  }

  has(name: string, file?: string): boolean {
    if (this.round.wholeFile) return !file || this.round.tests.some((test) => test.file === file);
    const files = this.#files.get(name);
    return !!files && (!file || files.has(file));
  }

  /** Whether a wanted test may lie within the suite or test of this title. */
  reaches(name: string): boolean {
    return this.has(name) || this.round.tests.some((test) => test.name.startsWith(`${name} `));
  }
}

export function messageOf(error: unknown): string {
  const message = typeof error === "string" ? error : (error as Partial<Error> | null | undefined)?.message;
  return (typeof message === "string" && message.slice(0, 2000)) || "failed";
}
