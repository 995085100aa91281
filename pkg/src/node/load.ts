import { availableParallelism } from "node:os";
import { isUint8Array } from "node:util/types";
import { invalidArgument } from "../api/error.ts";
import { type ReadOptions, loadBaseline, loadRun } from "../api/load.ts";
import type { Run } from "../api/run.ts";
import { Disk, type ListedFile, listFiles } from "./disk.ts";
import { startEngine } from "./engine.ts";
import { startHelper } from "./helper.ts";

/** The path of a file, folder or archive; or a file in memory. */
export type Input = string | { path: string; data: Uint8Array };

export interface LoadOptions extends ReadOptions {
  /** Results of an earlier run. Tests that already failed there are set aside. */
  baseline?: Input | Input[];
  /** What was edited since the code last worked, as the text of a unified diff. */
  change?: string;
  /** Threads for reading. The default is the number of cores. */
  jobs?: number;
}

/** Reads coverage and results, in any supported format, into a run. */
export async function load(inputs: Input | Input[], options: LoadOptions = {}): Promise<Run> {
  const { baseline, jobs = availableParallelism(), ...reading } = options;
  const module = startEngine();
  const files = list(inputs);
  // Each thread would need its own copy of a file in memory.
  const most = files.some((file) => "data" in file) ? 0 : jobs - 1;
  const disk = new Disk();
  try {
    return await loadRun(disk.inputs(files), {
      ...reading,
      baseline: baseline === undefined ? undefined : disk.inputs(list(baseline)),
      helpers: { start: () => startHelper({ module, files }), most },
    });
  } finally {
    disk.close();
  }
}

/** For a run that was recorded rather than loaded. Its tests may all be new, which is no reason to lose the answer. */
export async function addBaseline(run: Run, baseline: Input | Input[]): Promise<void> {
  const disk = new Disk();
  await loadBaseline(run, disk.inputs(list(baseline)), { force: true }).finally(() => disk.close());
}

function list(inputs: Input | Input[]): ListedFile[] {
  // A folder's files share its order, so that only a later input overrules them.
  return [inputs].flat().flatMap((input, order) => {
    const files = typeof input === "string" ? listFiles(input) : [inMemory(input)];
    return files.map((file) => ({ order, ...file }));
  });
}

/** The engine would take any other data for an empty file. */
function inMemory(input: Exclude<Input, string>): ListedFile {
  if (typeof input?.path === "string" && isUint8Array(input.data)) return input;
  throw invalidArgument("an input must be a path or { path, data: Uint8Array }");
}
