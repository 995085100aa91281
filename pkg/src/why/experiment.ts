/** Adds experiments to a run with failing tests. */
import type { Run } from "../api/index.ts";
import type { RunOptions } from "../record/run-tests.ts";
import { untilInterrupted } from "./interruption.ts";
import type { Controls, Request } from "./investigate.ts";

const LEAST_DEFAULT_BUDGET = 10;

export interface PreparedExperiments {
  /** With these, the recording also finds out how its runner is started. */
  recordOptions: Pick<RunOptions, "preloads" | "env">;
  /** Ctrl-C keeps those that have finished. */
  perform(run: Run, controls: Controls): Promise<void>;
  dispose(): void;
}

/** To be called just before the tests run, since their time is the default budget. */
export async function prepareExperiments(request: Request): Promise<PreparedExperiments | undefined> {
  if (request.budget === 0) return undefined;
  const { LaunchFinder, runExperiments } = await import("../experiments/index.ts");
  const finder = new LaunchFinder();
  const started = performance.now();

  async function perform(run: Run, { signal, onProgress, onNote }: Controls): Promise<void> {
    if (run.summary().tests.failed === 0 || signal?.aborted) return;
    const suiteSeconds = Math.round((performance.now() - started) / 1000);
    const { command, values, budget = Math.max(LEAST_DEFAULT_BUDGET, suiteSeconds) } = request;
    await untilInterrupted((interrupted) => {
      onNote?.(`Trying experiments for up to ${budget} s. Ctrl-C gives the answer so far.`);
      return runExperiments(run, {
        command,
        record: request,
        launches: finder.launches,
        budget,
        values,
        onProgress,
        signal: signal ? AbortSignal.any([signal, interrupted]) : interrupted,
      });
    }).finally(() => onProgress?.(""));
  }

  return { recordOptions: finder.options, perform, dispose: () => finder.dispose() };
}
