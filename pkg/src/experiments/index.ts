// Experiments: runs the failing tests again with one thing altered, within a budget of time.
import type { Experiments } from "../../generated/engine.js";
import type { Run } from "../api/run.ts";
import { projectRoot } from "../record/launch/project.ts";
import type { RunOptions } from "../record/run-tests.ts";
import { Budget, type Clock, Interrupted } from "./budget.ts";
import { Investigation } from "./investigation.ts";
import { Lab } from "./lab/lab.ts";
import { findLaunches } from "./lab/launches.ts";
import type { Launch } from "./protocol.ts";
import { Schedule } from "./schedule.ts";
import { Suite } from "./suite.ts";

export { LaunchFinder } from "./lab/launches.ts";

export interface ExperimentOptions {
  /** The test command that the run was recorded with. */
  command: string[];
  /** The folder that it was run in. */
  cwd?: string;
  /** In seconds. */
  budget: number;
  /** What the budget is measured by. A benchmark on a busy machine counts CPU time. */
  clock?: Clock;
  /** Whether to keep the tests' calls with their values. */
  values: boolean;
  /** The code that was recorded. */
  record?: Pick<RunOptions, "include" | "exclude">;
  /** From a `LaunchFinder` that was given to the recording. Without them, the command is started once to find out. */
  launches?: Launch[];
  /** Ends the experiments early. What they have found so far is kept. */
  signal?: AbortSignal;
  onProgress?(text: string): void;
}

/** Stores the results in the run, and returns them. The project's files must be those that were recorded. */
export async function runExperiments(run: Run, options: ExperimentOptions): Promise<Experiments> {
  const { command, cwd = process.cwd(), record: { include, exclude } = {} } = options;
  const root = projectRoot(command, cwd);
  run.setExperiments(undefined);
  const budget = new Budget(options.budget * 1000, options.signal, options.clock);
  const suite = new Suite(run, root);
  const lab = new Lab({ root, cwd, command, tests: suite.tests }, budget);
  const investigation = new Investigation(suite, lab, budget, options.onProgress);
  try {
    const launches = options.launches ?? (await findLaunches(command, cwd, budget.signal));
    await new Schedule(investigation, launches, { include, exclude }).run(options.values);
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
  } finally {
    budget.close();
    await lab.close();
  }
  return investigation.publish();
}
