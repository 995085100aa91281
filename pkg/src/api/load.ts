import { type EngineInput, LoaderHandle } from "../../generated/engine.js";
import { type BatchOptions, readAllBatches } from "./batches.ts";
import { guarded } from "./error.ts";
import { unknownOptions } from "./options.ts";
import { Run } from "./run.ts";

/** A file's bytes and its path, which includes the folders that it was given in. */
export type InputFile = EngineInput;

export interface ReadOptions extends Omit<BatchOptions, "helpers"> {
  /** Use inputs that cannot be shown to be of one run, instead of refusing them. */
  force?: boolean;
}

export interface LoadRunOptions extends ReadOptions, BatchOptions {
  /** Results of an earlier run. */
  baseline?: InputFile[];
  /** What was edited since the code last worked, as a unified diff. */
  change?: string;
}

const LOAD_KEYS = { baseline: true, change: true, force: true, jobs: true, onProgress: true, signal: true };

/** Loads files with this thread's engine. */
export async function loadRun(files: InputFile[], options: LoadRunOptions = {}): Promise<Run> {
  const { helpers, ...reading } = options;
  const loader = await readFiles(files, { ...reading, helpers });
  const run = new Run(
    guarded(() => loader.finish()),
    unknownOptions(reading, LOAD_KEYS),
  );
  try {
    if (options.baseline) await loadBaseline(run, options.baseline, options);
    if (options.change !== undefined) run.setChange(options.change);
    return run;
  } catch (error) {
    run.dispose();
    throw error;
  }
}

/** Makes the results of an earlier run the baseline of `run`. */
export async function loadBaseline(
  run: Run,
  files: InputFile[],
  { signal, force }: ReadOptions = {},
): Promise<void> {
  const baseline = await readFiles(files, { signal, force });
  guarded(() => baseline.finishAsBaselineOf(run.handle));
}

async function readFiles(files: InputFile[], options: LoadRunOptions): Promise<LoaderHandle> {
  const loader = guarded(() => new LoaderHandle(files));
  if (options.force) loader.force();
  try {
    await readAllBatches(loader, options);
    return loader;
  } catch (error) {
    // A trap leaves the handle borrowed, and freeing it would hide the real error.
    if ((error as { code?: string }).code !== "engine-stopped") loader.free();
    throw error;
  }
}
