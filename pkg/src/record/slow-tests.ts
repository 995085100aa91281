// Gives the tests that may have run out of time only because they were recorded another try.
import { type RunOptions, runTests, type TestRun } from "./run-tests.ts";

/** Those that pass without probes become passing tests. */
export async function rerunTimeoutsWithoutProbes(
  run: TestRun,
  command: string[],
  options: RunOptions,
): Promise<void> {
  const ids = new Set(run.recording.slowedTests);
  if (ids.size === 0) return;
  // If nothing else failed, the status is at stake, and only the whole command can give that.
  const isRedAnyway = run.tests.some(({ outcome }, id) => outcome === "failed" && !ids.has(id));
  const only = isRedAnyway ? run.tests.filter((_, id) => ids.has(id)) : options.only;
  const again = await runTests(command, {
    ...options,
    only,
    exclude: ["**"],
    preloads: [],
    output: "ignore",
  });
  again.dispose();
  run.cancelled = again.cancelled;
  const passes = (id: number): boolean => {
    const test = run.tests[id];
    // A hook that succeeds is no test, and so is known by its absence from a run that went well.
    if (!test || test.hook) return again.status === 0;
    const namesakes = again.tests.filter(({ file, name }) => file === test.file && name === test.name);
    return namesakes.length > 0 && namesakes.every(({ outcome }) => outcome === "passed");
  };
  run.recording.confirmSlowed([...ids].filter(passes));
  run.tests = run.recording.tests();
  if (!isRedAnyway) run.status = again.status;
}
