// Finds the tests that may have run out of time only because they were recorded.
import { ChunkReader } from "./assemble/journals.ts";
import type { PlannedTest } from "./assemble/tests.ts";
import { type RunOptions, runTests, type TestRun } from "./run-tests.ts";

/** How each runner says that time ran out, with the limit in milliseconds. AVA does not give it. */
const TIME_OUT =
  /(?:time(?:d )?out (?:of|in|after)|did not complete within|took longer than) (\d+) ?ms|^Test timeout exceeded/i;

/** About the most that a probe costs on a slow machine, in microseconds. */
const PROBE_COST = 0.02;
/** Below this share of the time limit, recording is not what made the difference. */
const LEAST_SHARE = 0.1;
/** Probes make no code slower than this many times. */
const MOST_SLOWDOWN = 50;

/** An upper estimate of the microseconds that recording added to a test: its probes, and instrumenting what it loaded. */
function overheadOf({ own }: PlannedTest, reader: ChunkReader): number {
  let overhead = 0;
  for (const { chunks, instrumenting } of own) {
    overhead += instrumenting ?? 0;
    for (const place of chunks) {
      const { counts } = reader.read(place);
      for (let i = 1; i < counts.length; i += 2) overhead += (counts[i] as number) * PROBE_COST;
    }
  }
  return overhead;
}

/** A test that only waited, or that was far too late in any case, is not among them. */
function slowedTests(tests: PlannedTest[]): PlannedTest[] {
  const reader = new ChunkReader();
  const slowed = tests.filter((test) => {
    const timeOut = TIME_OUT.exec(test.error?.message ?? "");
    const [row] = test.own;
    if (!timeOut || !row || test.secondary) return false;
    const [overhead, took] = [overheadOf(test, reader), row.closedAt - row.openedAt];
    const limit = Number(timeOut[1]) * 1000 || took;
    return overhead >= limit * LEAST_SHARE && took <= limit * MOST_SLOWDOWN + (row.instrumenting ?? 0);
  });
  reader.close();
  return slowed;
}

/** Warns of such tests. If they may run again, those that pass without probes are made passing tests. */
export async function acquitSlowedTests(
  run: TestRun,
  command: string[],
  { mayRunAgain, ...options }: RunOptions & { mayRunAgain?: boolean },
): Promise<void> {
  const slowed = slowedTests(run.tests);
  if (slowed.length === 0) return;
  if (!mayRunAgain || run.cancelled) {
    for (const { name } of slowed) run.recording.warn("perhaps-slowed", name);
    return;
  }
  const plain: RunOptions = { only: slowed, exclude: ["**"], preloads: [], output: "ignore" };
  const again = await runTests(command, { ...options, ...plain });
  again.dispose();
  run.cancelled = again.cancelled;
  for (const test of slowed) {
    const namesakes = again.tests.filter(({ file, name }) => file === test.file && name === test.name);
    // A hook that succeeds is no test, and so is known by its absence from a run that went well.
    const passes = test.hook
      ? again.status === 0
      : namesakes.length > 0 && namesakes.every(({ outcome }) => outcome === "passed");
    if (!passes) continue;
    Object.assign(test, { outcome: test.hook ? "skipped" : "passed", error: undefined, order: undefined });
    run.recording.warn("slowed-by-recording", test.name);
  }
  if (run.tests.every(({ outcome }) => outcome !== "failed")) run.status = again.status;
}
