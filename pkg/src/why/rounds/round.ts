/** One round: runs the tests that the edits since the stored run can affect, and carries the others over. */
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Run, TestInfo } from "../../api/index.ts";
import { load } from "../../node/load.ts";
import { record } from "../../record/record.ts";
import {
  type Recorded,
  type Refusal,
  type Request,
  type RunTests,
  type Setting,
  runEveryTest,
} from "../investigate.ts";
import { changedSources } from "../on-disk.ts";
import { type Affected, EveryTestNeeded, affectedTests, failing } from "./affected-tests.ts";
import { isFocused, mayStopEarly } from "./left-out-tests.ts";
import { type Memory, methodOf, recall } from "./memory.ts";
import { differences } from "./project-files.ts";

export interface TestName {
  name: string;
  file: string | null;
}

export interface Round {
  /** How many tests ran, and how many results were carried over. */
  ran: number;
  carried: number;
  /** Why every test ran, if that was needed. */
  reason?: string;
  nowPassing: TestName[];
  newlyFailing: TestName[];
}

const INTERRUPTED: Refusal = { status: 130, refusal: "Interrupted. The stored run is as it was." };

const keyOf = ({ file, name }: TestName): string => `${file}\n${name}`;
const notSkipped = (tests: TestInfo[]): TestInfo[] => tests.filter(({ outcome }) => outcome !== "skipped");

function without(tests: TestInfo[], others: TestInfo[]): TestInfo[] {
  const keys = new Set(others.map(keyOf));
  return tests.filter((test) => !keys.has(keyOf(test)));
}

function compare(before: TestInfo[], after: TestInfo[], ran: number): Round {
  const named = (tests: TestInfo[]): TestName[] => tests.map(({ name, file }) => ({ name, file }));
  const passing = after.filter(({ outcome }) => outcome === "passed");
  const passingKeys = new Set(passing.map(keyOf));
  return {
    ran,
    carried: notSkipped(after).length - ran,
    nowPassing: named(
      without(failing(before), failing(after)).filter((test) => passingKeys.has(keyOf(test))),
    ),
    newlyFailing: named(without(failing(after), failing(before))),
  };
}

async function runOnly(
  { tests, files }: Affected,
  request: Request,
  { root, signal }: Setting,
): Promise<Recorded | Refusal> {
  const only = [
    ...[...files].filter((file) => existsSync(join(root, file))).map((file) => ({ file })),
    ...[...tests].flatMap(({ file, name }) => (file === null || files.has(file) ? [] : { file, name })),
  ];
  if (only.length === 0) throw new EveryTestNeeded("no recorded test runs what changed");
  const folder = await mkdtemp(join(tmpdir(), "faultlens-round-"));
  try {
    const out = join(folder, "run.json");
    const result = await record(request.command, { ...request, out, only, signal });
    if (result.cancelled) return INTERRUPTED;
    if ("refusal" in result) throw new EveryTestNeeded("the affected tests did not run by themselves");
    return { ...result, runFile: request.out, run: await load(out, { baseline: request.baseline }) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A test that newly fails may only have missed what the skipped tests before it set up. */
function filesToConfirm(before: TestInfo[], fresh: TestInfo[], { files }: Affected): string[] {
  const skipped = without(notSkipped(before), fresh);
  const placeOf = new Map(before.map((test) => [keyOf(test), test.id]));
  return without(failing(fresh), failing(before)).flatMap((test) => {
    const place = placeOf.get(keyOf(test)) ?? Infinity;
    const followsSkipped = skipped.some(({ file, id }) => file === test.file && id < place);
    return test.file !== null && followsSkipped && !files.has(test.file) ? test.file : [];
  });
}

/** Throws if the tests that ran by themselves may have fared otherwise in the whole suite, or may hide others. */
function checkTrusted(before: TestInfo[], fresh: TestInfo[], affected: Affected, stopsEarly: boolean): void {
  const wanted = [...affected.tests].filter(({ file }) => !affected.files.has(file ?? ""));
  const [missing] = without(wanted, fresh);
  if (missing) throw new EveryTestNeeded(`"${missing.name}" did not run by itself`);
  const [healed] = without(affected.unreached, failing(fresh));
  if (healed) throw new EveryTestNeeded(`"${healed.name}" passes by itself, though no edit reaches it`);
  if (stopsEarly && without(failing(before), failing(fresh)).length > 0) {
    throw new EveryTestNeeded("the stored run may have stopped at its first failure");
  }
}

async function runAffected(
  earlier: Run,
  affected: Affected,
  request: Request,
  setting: Setting,
): Promise<Recorded | Refusal> {
  const recorded = await runOnly(affected, request, setting);
  if ("refusal" in recorded) return recorded;
  const { run } = recorded;
  let isKept = false;
  try {
    const [before, fresh] = [earlier.tests(), notSkipped(run.tests())];
    const doubtful = filesToConfirm(before, fresh, affected);
    if (doubtful.length > 0) {
      setting.onNote?.("Checking the new failures together with the other tests of their files.");
      const files = new Set([...affected.files, ...doubtful]);
      return await runAffected(earlier, { ...affected, files }, request, setting);
    }
    checkTrusted(
      before,
      fresh,
      affected,
      mayStopEarly(setting.root, request.command, [...setting.files.keys()]),
    );

    run.carryOver(earlier, [...affected.files]);
    const [stale] = changedSources(run, setting.root);
    if (stale) throw new EveryTestNeeded(`the affected tests did not load ${stale}`);
    isKept = true;
    return { ...recorded, round: compare(before, run.tests(), fresh.length) };
  } finally {
    if (!isKept) run.dispose();
  }
}

function checkUsable(earlier: Run, memory: Memory, request: Request): void {
  if (JSON.stringify(memory.method) !== JSON.stringify(methodOf(request))) {
    throw new EveryTestNeeded("the command or its options differ from the stored run's");
  }
  const { sources, warnings } = earlier.summary();
  if (sources.length === 0) throw new EveryTestNeeded("the stored run has no source text to compare with");
  if (warnings.some(({ code }) => code === "interrupted")) {
    throw new EveryTestNeeded("the stored run stopped before its last test");
  }
  const tests = earlier.tests();
  const passedAlone = earlier.experiments()?.reruns?.find(({ passed }) => passed > 0);
  if (passedAlone) throw new EveryTestNeeded(`"${tests[passedAlone.test]?.name}" passes when it runs alone`);
}

async function runPart(earlier: Run | undefined, request: Request, setting: Setting): ReturnType<RunTests> {
  const memory = recall(request.out);
  if (!earlier || !memory) throw new EveryTestNeeded(`${request.out} was not recorded from this folder`);
  checkUsable(earlier, memory, request);

  const before = new Map(memory.files);
  const paths = differences(before, setting.files);
  earlier.select({ ignoreBaseline: true });
  const affected = affectedTests(earlier, { root: setting.root, paths, before });
  const refocused = [...affected.files].find(
    (file) => isFocused(setting.root, file) !== memory.focused.includes(file),
  );
  if (refocused) throw new EveryTestNeeded(`${refocused} has gained or lost an .only`);
  if (paths.length + affected.tests.size + affected.files.size === 0 && memory.status === 0) {
    const run = await load(request.out, { baseline: request.baseline });
    const round = compare(run.tests(), run.tests(), 0);
    return { status: 0, run, runFile: request.out, cancelled: false, round };
  }
  return runAffected(earlier, affected, request, setting);
}

export const runRound: RunTests = async (request, setting) => {
  const earlier = await load(request.out).catch(() => undefined);
  try {
    return await runPart(earlier, request, setting);
  } catch (error) {
    if (!(error instanceof EveryTestNeeded)) throw error;
    const reason = earlier ? error.message : "there is no stored run";
    setting.onNote?.(`Running every test, since ${reason}.`);
    const recorded = await runEveryTest(request, setting);
    if ("refusal" in recorded) return recorded;
    const tests = recorded.run.tests();
    return {
      ...recorded,
      round: { ...compare(earlier?.tests() ?? tests, tests, notSkipped(tests).length), reason },
    };
  } finally {
    earlier?.dispose();
  }
};
