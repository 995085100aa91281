// Runs failing tests alone and again, which shows those that are flaky or that another test spoils.
import type { Rerun } from "../../generated/engine.js";
import type { Allowance } from "./budget.ts";
import { Failure, type Investigation } from "./investigation.ts";
import type { Attempt } from "./lab/lab.ts";
import { gist, type Result, type Test } from "./lab/result.ts";
import { minimise } from "./minimise.ts";

/** How many of a diagnosis's tests are run alone. They are the ones that edits are tried on. */
const MOST_SAMPLES = 3;
/** A test is repeated in the live process until one of these is reached. */
const REPEATS = { most: 12, ms: 100 };
/** Attempts on freshly loaded modules, for a test that has passed at least once. */
const FRESH_ATTEMPTS = 4;

interface Reproduction {
  test: Test;
  prelude: Test[];
  isSpoiled: boolean;
  /** The least time that it took. */
  ms: number;
}

const failsAsRecorded = (test: Test, result: Result): boolean =>
  gist(result.errorOf(test) ?? "") === gist(test.error ?? "");

function count(rerun: Rerun, test: Test, result: Result): void {
  if (result.passed(test)) rerun.passed++;
  else if (result.errorOf(test) !== undefined) rerun.failed++;
}

/** The fewest earlier tests after which the test fails as it should. Later ones are the likelier. */
async function findPrelude(
  investigation: Investigation,
  test: Test,
  shows: (result: Result) => boolean,
  goOn: Allowance,
): Promise<Test[] | undefined> {
  const { suite, lab } = investigation;
  const isParent = (other: Test): boolean => test.name.startsWith(`${other.name} `);
  const earlier = suite.tests.filter(
    (other) =>
      other.id < test.id && !other.hook && !isParent(other) && lab.entryOf(other) === lab.entryOf(test),
  );
  const showsAfter = async (tests: Test[]): Promise<boolean> =>
    shows(await investigation.experiment({ tests: [...tests, test], fresh: "modules" }));
  const sameFile = earlier.filter(({ file }) => file === test.file);
  // The run lists tests by file, and a runner may load files in another order.
  const otherFiles = suite.tests.filter(
    (other) => other.file !== test.file && !other.hook && lab.entryOf(other) === lab.entryOf(test),
  );
  for (const candidates of [sameFile, otherFiles.length > 0 ? [...otherFiles, ...sameFile] : []]) {
    if (candidates.length === 0 || !goOn() || !(await showsAfter(candidates))) continue;
    if (!lab.restartsToReload && lab.isLive && (await showsAfter([]))) lab.restartsToReload = true;
    const { items } = await minimise(candidates.toReversed(), showsAfter, goOn);
    // A flaky test may have led the search astray.
    return (await showsAfter(items)) ? items : undefined;
  }
  return undefined;
}

/** Returns how to make the test fail every time, if there is a way. */
async function rerunAlone(
  investigation: Investigation,
  test: Test,
  goOn: Allowance,
): Promise<Reproduction | undefined> {
  const alone = (fresh?: Attempt["fresh"]): Promise<Result> =>
    investigation.experiment({ tests: [test], fresh });
  let first = await alone("modules");
  // Anything but the recorded failure may be the doing of a test that ran in this process before.
  if (investigation.reruns.length > 0 && !failsAsRecorded(test, first)) first = await alone("load");
  if (!first.ran(test)) return undefined;
  const rerun: Rerun = { test: test.id, passed: 0, failed: 0 };
  count(rerun, test, first);
  investigation.reruns.push(rerun);

  const repeats: Result[] = [];
  for (
    let ms = 0;
    repeats.length < REPEATS.most && ms < REPEATS.ms && (repeats.length === 0 || goOn());
    ms += repeats.at(-1)?.ms ?? 0
  ) {
    repeats.push(await alone());
  }
  // A test may change state that its next run sees. Then it goes one way once, and the other way ever after.
  const passes = repeats.map((result) => result.passed(test));
  const isCarryOver = passes.every((passed) => passed !== first.passed(test));
  if (!isCarryOver) for (const result of repeats) count(rerun, test, result);
  const isSettled = (): boolean => rerun.passed > 0 && rerun.failed > 0;
  for (let n = 1; n < FRESH_ATTEMPTS && (isCarryOver || rerun.passed > 0) && !isSettled() && goOn(); n++) {
    count(rerun, test, await alone("load"));
  }
  if (isSettled()) return undefined;

  const ms = Math.min(first.ms, ...repeats.map((result) => result.ms));
  if (rerun.passed === 0) {
    // Alone, a test that builds on earlier ones fails for another reason.
    const isOtherFailure = !test.hook && !failsAsRecorded(test, first);
    const prelude =
      isOtherFailure &&
      (await findPrelude(investigation, test, (result) => failsAsRecorded(test, result), goOn));
    return { test, prelude: prelude || [], isSpoiled: false, ms };
  }
  investigation.say("Looking for the test that spoils it");
  const prelude = await findPrelude(
    investigation,
    test,
    (result) => result.errorOf(test) !== undefined,
    goOn,
  );
  // Of several that are needed together, the last is the one that tips it.
  if (prelude && prelude.length <= 3) rerun.spoiledBy = prelude[0]?.id;
  return prelude && { test, prelude, isSpoiled: true, ms };
}

/** Tests that can be run together, spread over the largest such group so that they differ. */
function samplesOf({ lab }: Investigation, tests: Test[]): Test[] {
  const real = tests.some(({ hook }) => !hook) ? tests.filter(({ hook }) => !hook) : tests.slice(0, 1);
  const entries = real.map((test) => lab.entryOf(test));
  const size = (entry: string): number => entries.filter((other) => other === entry).length;
  const [largest] = [...new Set(entries)].sort((a, b) => size(b) - size(a));
  const group = real.filter((_, index) => entries[index] === largest);
  const picked = Array.from(
    { length: MOST_SAMPLES },
    (_, n) => group[Math.floor((n * group.length) / MOST_SAMPLES)] ?? [],
  );
  return [...new Set(picked.flat())];
}

/** Returns nothing if none of the tests can be made to fail reliably, so that edits would show nothing. */
export async function reproduce(
  investigation: Investigation,
  tests: Test[],
  goOn: Allowance,
): Promise<Failure | undefined> {
  const { lab } = investigation;
  const found: Reproduction[] = [];
  for (const test of samplesOf(investigation, tests)) {
    // Each test that needs others takes a search of its own.
    if (found.length > 0 && (!goOn() || found.some(({ prelude }) => prelude.length > 0))) break;
    investigation.say("Running the failing tests alone");
    const reproduction = await rerunAlone(investigation, test, goOn);
    if (reproduction) found.push(reproduction);
  }
  const quickest = Math.min(...found.map(({ ms }) => ms));
  const quick = found.filter(({ ms }) => ms <= 2 * quickest + 5);
  // One that needs no other test can be repeated without a reload.
  const chosen = quick.some(({ prelude }) => prelude.length === 0)
    ? quick.filter(({ prelude }) => prelude.length === 0)
    : quick.slice(0, 1);
  const prelude = chosen[0]?.prelude ?? [];
  const candidates = chosen.map(({ test }) => test);
  if (candidates.length === 0) return undefined;

  let control = await lab.run({ tests: [...prelude, ...candidates] });
  if (!candidates.every((test) => failsAsRecorded(test, control))) {
    control = await lab.run({ tests: [...prelude, ...candidates], fresh: "load" });
  }
  const samples = candidates.filter((test) => control.errorOf(test) !== undefined);
  if (samples.length === 0) return undefined;
  const failure = new Failure(tests, samples, prelude, control, !!chosen[0]?.isSpoiled);
  // State outside the project's modules, such as a global, may alter the failure when they load again.
  if (lab.isLive && !lab.hasOwnReload)
    lab.restartsToReload ||= !failure.showsIn(await lab.run({ tests: failure.toRun, fresh: "modules" }));
  return failure;
}
