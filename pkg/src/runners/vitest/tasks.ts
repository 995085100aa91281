// Turns the life cycle of Vitest's tasks into calls of the recorder. This runs in Node.js and in browsers.
import { intercept } from "../../record/runtime/intercept.ts";
import type { Recorder, Subject } from "../../record/runtime/recorder.ts";
import { ancestry } from "../ancestry.ts";
import { SharedFixtures } from "./fixtures.ts";
import { type Task, type VitestRealm, type VitestRunner } from "./internals.ts";

/** Where tests are defined, if the host can tell. */
export const places = new WeakMap<Task, Pick<Subject, "file" | "line">>();

const parentOf = (task: Task): Task | undefined => (task.filepath ? undefined : (task.suite ?? task.file));
const isConcurrent = (task: Task): boolean => ancestry(task, parentOf).some(({ concurrent }) => concurrent);
export const isOver = ({ result }: Task): boolean => !!result && !/^(run|queued)$/.test(result.state);
export const willRun = (task: Task): boolean => /^(run|queued)$/.test(task.mode) && !isOver(task);

export function subjectOf(task: Task, hook?: string): Subject {
  const path = ancestry(task, parentOf);
  const titles = [...path.slice(1).map(({ name }) => name), ...(hook ? [`"${hook}" hook`] : [])];
  const entry = path[0]?.filepath;
  return {
    key: hook ? {} : task,
    name: titles.join(" ") || task.name,
    file: entry,
    ...places.get(task),
    entry,
    suites: hook ? path : path.slice(0, -1),
  };
}

/** Acts before a method of the runner. */
export function before<Name extends keyof VitestRunner>(
  runner: VitestRunner,
  name: Name,
  act: VitestRunner[Name] & object,
): void {
  intercept(
    runner,
    name,
    (proceed, values) => (Reflect.apply(act as () => void, undefined, values), proceed()),
  );
}

/** Vitest counts a retry before it runs the `aroundEach` hooks again, and announces it only after them. */
function whenRetried(result: object, retried: () => void): void {
  let count = 0;
  Object.defineProperty(result, "retryCount", {
    enumerable: true,
    get: () => count,
    set: (value: number) => ((count = value), retried()),
  });
}

export function observeRunner(runner: VitestRunner, recorder: Recorder, realm: VitestRealm): void {
  const fixtures = new SharedFixtures(recorder);
  /** Where the errors of each running test's current attempt begin. Its repeats are all one attempt. */
  const running = new Map<Task, number>();
  const startTest = (test: Task): void => {
    running.set(test, test.result?.errors?.length ?? 0);
    recorder.startTest(subjectOf(test), isConcurrent(test));
  };
  const finishTest = (test: Task): void => {
    const { state, errors } = test.result ?? {};
    // A test that fails as expected is no evidence for the code that it ran.
    const outcome = state === "fail" ? "failed" : state === "pass" && !test.fails ? "passed" : "skipped";
    const subject = subjectOf(test);
    subject.suites.push(...fixtures.usedBy(test.context));
    recorder.stopTest(test);
    recorder.report(subject, outcome, errors?.[running.get(test) ?? 0] ?? errors?.[0]);
    running.delete(test);
  };

  // Vitest announces no hooks, but whatever a suite runs before or after its children is one.
  const phases = new Map<Task, Subject>();
  const endPhase = (suite: Task | undefined, failed = false): void => {
    const phase = suite && phases.get(suite);
    if (!phase) return;
    if (failed) recorder.failHook(phase, suite.result?.errors?.[0]);
    recorder.stopHook(phase);
    phases.delete(suite);
  };
  const startPhase = (suite: Task, hook: "beforeAll" | "afterAll"): void => {
    const phase = subjectOf(suite, hook);
    phases.set(suite, phase);
    const setsUp = hook === "beforeAll" ? suite : undefined;
    recorder.startHook(phase, { setsUp, concurrent: isConcurrent(suite) });
  };
  const childStarts = (child: Task): void => {
    // A test that skips itself ends without notice.
    for (const test of running.keys()) if (test.result?.state === "skip") finishTest(test);
    endPhase(parentOf(child));
  };
  const childEnded = (child: Task): void => {
    const suite = parentOf(child);
    const busy = isConcurrent(child) && suite?.tasks?.some((task) => task.result && !isOver(task));
    if (suite && !busy && !phases.has(suite)) startPhase(suite, "afterAll");
  };
  const reportRest = (task: Task): void => (task.tasks ? task.tasks.forEach(reportRest) : finishTest(task));

  before(runner, "onCollectStart", (file) => {
    const api = realm.__vitest_index__;
    if (api) for (const define of [api.test, api.it]) fixtures.watch(define);
    phases.forEach((_, earlier) => endPhase(earlier, earlier.result?.state === "fail"));
    const load = { ...subjectOf(file), key: {} };
    phases.set(file, load);
    recorder.startHook(load, { kind: "load" });
  });
  before(runner, "onCollected", (files) =>
    files.forEach((file) => endPhase(file, file.result?.state === "fail")),
  );
  before(runner, "onBeforeRunSuite", (suite) => {
    childStarts(suite);
    if (!isOver(suite)) startPhase(suite, "beforeAll");
  });
  before(runner, "onBeforeRunTask", (test) => willRun(test) && (childStarts(test), startTest(test)));
  const watchedResults = new WeakSet<object>();
  before(runner, "onBeforeTryTask", (test) => {
    if (!test.result || watchedResults.has(test.result)) return;
    watchedResults.add(test.result);
    whenRetried(test.result, () => (recorder.report(subjectOf(test), "failed"), startTest(test)));
  });
  before(runner, "onAfterRunTask", (test) => (finishTest(test), childEnded(test)));
  before(runner, "onAfterRunSuite", (suite) => {
    const failed = !!suite.result?.errors?.length;
    if (failed && !phases.has(suite)) startPhase(suite, "afterAll");
    endPhase(suite, failed);
    reportRest(suite);
    childEnded(suite);
  });
  before(runner, "onAfterRunFiles", (files) => {
    phases.forEach((_, suite) => endPhase(suite));
    files.forEach(reportRest);
  });
}
