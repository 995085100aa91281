import { stripVTControlCharacters } from "node:util";
import type { Limits, Report } from "../protocol.ts";

/** A test of the run, as far as experiments need it. */
export interface Test {
  id: number;
  name: string;
  /** Relative to the project. */
  file: string;
  /** Whether it is a failed hook, or a file that failed to load. */
  hook: boolean;
  error?: string;
}

export const NO_REPORT: Report = {
  ...{ outcomes: [], strayError: false, stopped: true, steps: 0, idleMs: 0 },
  ...{ reached: [], calls: [], callsTruncated: false },
};

/** What stays the same in a message from one run to the next. Long numbers are times, ports and ids, and a stack may follow. */
export function gist(message: string): string {
  return stripVTControlCharacters(message)
    .replace(/\n\s+at [^]*/, "")
    .replace(/\S*[\\/]\S*|\d{4,}|\s+/g, "")
    .slice(0, 200);
}

/** What some tests take with no edit. An edit that takes far more is stopped. */
export interface Usual extends Limits {
  ms: number;
}

/** What came of one round. */
export class Result implements Usual {
  constructor(
    readonly report: Report,
    private readonly facts: {
      /** Whether a guard refused something. */
      refused: boolean;
      /** The edited files that were in fact read. */
      served: string[];
      ms: number;
      pathOf(test: Test): string;
      /** Titles of tests that are known to fail, whatever the hooks do. */
      failingNames: ReadonlySet<string>;
    },
  ) {}

  get refused(): boolean {
    return this.facts.refused;
  }

  get served(): string[] {
    return this.facts.served;
  }

  get steps(): number {
    return this.report.steps;
  }

  get idleMs(): number {
    return this.report.idleMs;
  }

  get ms(): number {
    return this.facts.ms;
  }

  /** Whether the round was cut short, so that a pass in it counts for nothing. */
  get isVoid(): boolean {
    return this.report.stopped || this.refused;
  }

  /** Whether the process died or had to be killed. */
  get hasCrashed(): boolean {
    return this.report === NO_REPORT;
  }

  /** Whether the test has an outcome at all. */
  ran(test: Test): boolean {
    return this.#outcomesOf(test).length > 0 || (test.hook && this.report.fileError !== undefined);
  }

  errorOf(test: Test): string | undefined {
    const own = this.#outcomesOf(test).find(({ error }) => error !== undefined)?.error;
    return own ?? (test.hook ? this.report.fileError : undefined);
  }

  passed(test: Test): boolean {
    return !this.isVoid && this.ran(test) && this.errorOf(test) === undefined;
  }

  /** A hook has no outcome of its own. It is mended when the tests of its file pass. */
  #outcomesOf(test: Test): Report["outcomes"] {
    const path = this.facts.pathOf(test);
    return this.report.outcomes.filter(({ name, file = path }) =>
      test.hook ? !this.facts.failingNames.has(name) : name === test.name && file === path,
    );
  }
}
