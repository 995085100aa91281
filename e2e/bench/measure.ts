/** Measures whole processes with GNU time, in turn, so that a busy machine slows them all alike. */
import { spawnSync } from "node:child_process";

export interface Cost {
  /** Seconds. */
  cpu: number;
  /** Seconds. */
  clock: number;
  /** Peak resident megabytes. */
  memory: number;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

export function costOf(command: string[], { cwd = ".", mayFail = false } = {}): Cost {
  const started = performance.now();
  const { status, stderr, error } = spawnSync("time", ["-f", "%U %S %M", ...command], {
    cwd,
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  const clock = (performance.now() - started) / 1000;
  if (error || (status !== 0 && !mayFail))
    throw new Error(`${command.join(" ")} failed under GNU time:\n${stderr}`, { cause: error });
  const [user = NaN, system = NaN, kibibytes = NaN] = stderr
    .trim()
    .split("\n")
    .at(-1)!
    .split(" ")
    .map(Number);
  return { cpu: user + system, clock, memory: (kibibytes * 1024) / 1e6 };
}

/** Runs each contender once per round, and gives the medians. */
export async function medianCosts<Name extends string>(
  contenders: Record<Name, () => Cost | Promise<Cost>>,
  rounds: number,
): Promise<Record<Name, Cost>> {
  const entries = Object.entries(contenders) as [Name, () => Cost | Promise<Cost>][];
  const samples = entries.map((): Cost[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, [, measure]] of entries.entries()) samples[index]!.push(await measure());
  }
  const medians = samples.map((costs) => {
    const of = (key: keyof Cost): number => Number(median(costs.map((cost) => cost[key])).toFixed(2));
    return { cpu: of("cpu"), clock: of("clock"), memory: Math.round(of("memory")) };
  });
  return Object.fromEntries(entries.map(([name], index) => [name, medians[index]])) as Record<Name, Cost>;
}
