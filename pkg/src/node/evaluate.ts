import { createReadStream, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Evaluation } from "../../generated/engine.js";
import { FaultlensError } from "../api/error.ts";
import { type NamedBug, type Platform, type StudyOptions, evaluateOn } from "../api/evaluate.ts";
import type { Entry } from "../api/gather-bugs.ts";
import { startEngine } from "./engine.ts";
import { type Input, type LoadOptions, load } from "./load.ts";

export type EvaluateOptions = StudyOptions<Input> & Pick<LoadOptions, "baseline" | "force" | "jobs">;

/** Compares techniques on bugs whose faults are known. A bug that cannot be read is skipped, with the reason. */
export async function evaluate(
  bugs: (Input | NamedBug<Input>)[],
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  return evaluateOn(nodePlatform(options), bugs, options);
}

/** @internal */
export function nodePlatform({ baseline, force, jobs }: EvaluateOptions): Platform<Input> {
  startEngine();
  return { entry, load: (inputs, reading) => load(inputs, { ...reading, baseline, force, jobs }) };
}

function entry(input: Input): Entry<Input> {
  const inputs = [input];
  if (typeof input !== "string") return { name: basename(input.path), inputs, read: async () => input.data };
  const stats = unlessUnreadable(() => statSync(input));
  const names = stats?.isDirectory() ? unlessUnreadable(() => readdirSync(input)) : undefined;
  return {
    name: basename(resolve(input)),
    inputs,
    children: names && (() => names.map((name) => entry(join(input, name)))),
    // A pipe can be read only once, so it is not peeked at.
    read: async (most) => (most && !stats?.isFile() ? new Uint8Array() : read(input, most)),
  };
}

/** The load reports such a path, as a skipped bug. */
function unlessUnreadable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function read(path: string, end = Infinity): Promise<Uint8Array> {
  return buffer(createReadStream(path, { end })).catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === "ENOENT" ? "there is no such file" : cause.message;
    throw new FaultlensError(`${path} cannot be read: ${reason}.`, { code: "unreadable", cause });
  });
}
