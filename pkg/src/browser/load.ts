import wasm from "../../generated/engine_bg.wasm";
import { useEngine } from "../api/engine.ts";
import { invalidArgument } from "../api/error.ts";
import { type InputFile, type ReadOptions, loadRun } from "../api/load.ts";
import type { Run } from "../api/run.ts";

/** A picked or dropped file, or any bytes with a path. */
export type Input = File | { path: string; data: Uint8Array | Blob };

export interface LoadOptions extends ReadOptions {
  /** Results of an earlier run. Tests that already failed there are set aside. */
  baseline?: Input | Input[];
  /** What was edited since the code last worked, as the text of a unified diff. */
  change?: string;
}

let started: Promise<void> | undefined;

/** Starts the engine on first use. It is inlined, so that no bundler needs to be told about it. */
export function startEngine(): Promise<void> {
  return (started ??= WebAssembly.compile(wasm).then(useEngine));
}

/** Reads coverage and results, in any supported format, into a run. For large inputs, call it in a worker. */
export async function load(
  inputs: Input | Input[],
  { baseline, ...reading }: LoadOptions = {},
): Promise<Run> {
  await startEngine();
  return loadRun(await readable(inputs), { ...reading, baseline: baseline && (await readable(baseline)) });
}

function readable(inputs: Input | Input[]): Promise<InputFile[]> {
  const files = [inputs].flat().map(async (input): Promise<InputFile> => {
    const { path, data } =
      "data" in input ? input : { path: input.webkitRelativePath || input.name, data: input };
    if (!(ArrayBuffer.isView(data) || typeof data?.size === "number")) {
      throw invalidArgument("an input must be a File or { path, data: Uint8Array | Blob }");
    }
    // Only a worker can read a Blob a range at a time.
    const mustCopy = data instanceof Blob && !("FileReaderSync" in globalThis);
    return { path, data: mustCopy ? new Uint8Array(await data.arrayBuffer()) : data };
  });
  return Promise.all(files);
}
