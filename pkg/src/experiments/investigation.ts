// What every kind of experiment works with.
import type { Experiments, Rerun, Values } from "../../generated/engine.js";
import type { Budget } from "./budget.ts";
import type { Attempt, Lab } from "./lab/lab.ts";
import { gist, type Result, type Test } from "./lab/result.ts";
import { AGENT_GLOBAL } from "./protocol.ts";
import type { Suite, Suspect } from "./suite.ts";
import type { Trial } from "./trial.ts";

export class Investigation {
  readonly reruns: Rerun[] = [];
  readonly trials: Trial[] = [];
  readonly values: Values[] = [];
  tried = 0;

  constructor(
    readonly suite: Suite,
    readonly lab: Lab,
    readonly budget: Budget,
    private readonly onProgress?: (text: string) => void,
  ) {}

  say(activity: string): void {
    this.onProgress?.(`${activity} (${this.tried} experiments so far)`);
  }

  /** Runs one experiment, and counts it. */
  async experiment(attempt: Attempt): Promise<Result> {
    const result = await this.lab.run(attempt);
    this.tried++;
    return result;
  }

  /** Hands the results so far to the engine, whose suspects then take them into account. */
  publish(): Experiments {
    const { tried, reruns, values } = this;
    const seconds = Math.round(this.budget.spentMs / 10) / 100;
    const experiments = { tried, seconds, reruns, values, trials: this.trials.map((trial) => trial.facts()) };
    this.suite.run.setExperiments(experiments);
    return experiments;
  }

  /** The suspects of the diagnosis that a failure is in, by all that is known now. */
  suspectsOf({ samples }: Failure): Suspect[] {
    this.publish();
    return (
      this.suite.diagnoses().find(({ tests }) => tests.some((test) => samples.includes(test)))?.suspects ?? []
    );
  }
}

/** Failing tests with one cause, and a quick way to make that cause show. */
export class Failure {
  constructor(
    readonly tests: Test[],
    /** The few of them that every experiment runs. All are of one entry. */
    readonly samples: Test[],
    /** Earlier tests that must run before the samples. */
    readonly prelude: Test[],
    /** A run of the samples with no edit. */
    readonly control: Result,
    /** Whether the samples pass without the prelude. If not, it only sets things up for them. */
    readonly isSpoiled: boolean,
  ) {}

  get toRun(): Test[] {
    return [...this.prelude, ...this.samples];
  }

  /** Whether the samples failed just as they do with no edit. */
  showsIn(result: Result): boolean {
    return this.samples.every((test) => {
      const error = result.errorOf(test);
      if (error === undefined) return false;
      // A TypeError may quote the code, switches and all.
      return error.includes(AGENT_GLOBAL) || gist(error) === gist(this.control.errorOf(test) ?? "");
    });
  }

  mendedIn(result: Result): Test[] {
    return this.samples.filter((test) => result.passed(test));
  }
}
