import type { Run } from "../api/index.ts";
import { untilInterrupted } from "./interruption.ts";
import type { Controls, Request } from "./investigate.ts";

const LEAST_DEFAULT_BUDGET = 10;

/** Adds experiments to a run with failing tests. Ctrl-C keeps those that have finished. */
export async function experiment(
  run: Run,
  request: Request,
  suiteSeconds: number,
  { signal, onProgress = () => undefined }: Controls = {},
): Promise<void> {
  const { command, values, budget = Math.max(LEAST_DEFAULT_BUDGET, suiteSeconds) } = request;
  if (budget === 0 || run.summary().tests.failed === 0 || signal?.aborted) return;
  const { runExperiments } = await import("../experiments/index.ts");
  await untilInterrupted((interrupted) =>
    runExperiments(run, {
      command,
      record: request,
      budget,
      values,
      onProgress,
      signal: signal ? AbortSignal.any([signal, interrupted]) : interrupted,
    }),
  ).finally(() => onProgress(""));
}
