/** What `why` learns of the runner while it records, for benchmarks that experiment on a stored run. */
import { LaunchFinder } from "../../pkg/src/experiments/index.ts";
import type { Launch } from "../../pkg/src/harness/protocol.ts";
import { runTests } from "../../pkg/src/record/run-tests.ts";
import { cpuClock } from "./cpu-clock.ts";

interface Found {
  root: string;
  launches: Launch[];
  /** In CPU time, as these benchmarks' budgets are. */
  suiteSeconds: number;
}

const known = new Map<string, Found>();

/** Runs the command, once for each folder. */
export async function launchesOf(command: string[], cwd: string): Promise<Found> {
  const key = JSON.stringify([command, cwd]);
  if (!known.has(key)) {
    const [finder, clock] = [new LaunchFinder(command), cpuClock()];
    const [started, look] = [clock(), setInterval(clock, 20)];
    const run = await runTests(command, { ...finder.options, cwd, exclude: ["**"], output: "ignore" });
    clearInterval(look);
    known.set(key, { root: run.root, launches: finder.launches, suiteSeconds: (clock() - started) / 1000 });
    run.dispose();
    finder.dispose();
  }
  return known.get(key)!;
}
