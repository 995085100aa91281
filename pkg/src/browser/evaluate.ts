import type { Evaluation } from "../../generated/engine.js";
import { type NamedBug, type Platform, type StudyOptions, evaluateOn } from "../api/evaluate.ts";
import { fileEntry } from "../api/memory-entries.ts";
import { type Input, type LoadOptions, load, startEngine } from "./load.ts";

export type EvaluateOptions = StudyOptions<Input> & Pick<LoadOptions, "baseline" | "force">;

/** Compares techniques on bugs whose faults are known. A bug that cannot be read is skipped, with the reason. */
export async function evaluate(
  bugs: (Input | NamedBug<Input>)[],
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  await startEngine();
  const platform: Platform<Input> = {
    entry: (input) => fileEntry("data" in input ? input : { path: input.name, data: input }),
    load: (inputs, reading) => load(inputs, { ...reading, baseline: options.baseline, force: options.force }),
  };
  return evaluateOn(platform, bugs, options);
}
