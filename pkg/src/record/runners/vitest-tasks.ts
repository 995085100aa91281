// Turns the life cycle of Vitest's tasks into calls of the recorder.
import fs from "node:fs";
import { normalize } from "node:path";
import { intercept } from "../runtime/intercept.ts";
import { definitionPlace, type Place } from "../node/call-sites.ts";
import { withRealFs } from "../node/real-fs.ts";
import type { Subject } from "../runtime/recorder.ts";
import { ancestry, type Session } from "./runner.ts";

/** A test, a suite or a file. */
interface Task {
  name: string;
  suite?: Task;
  file?: Task;
  filepath?: string;
  mode: string;
  concurrent?: boolean;
  tasks?: Task[];
  result?: { state: string; errors?: unknown[] };
}

export interface VitestRunner {
  importFile(file: string, purpose: string): unknown;
  extendTaskContext?(context: { task: Task }): unknown;
  onCollectStart?(file: Task): unknown;
  onCollected?(files: Task[]): unknown;
  onBeforeRunSuite?(suite: Task): unknown;
  onAfterRunSuite?(suite: Task): unknown;
  onBeforeTryTask?(test: Task, attempt?: { retry?: number }): unknown;
  onAfterRunTask?(test: Task): unknown;
  onAfterRunFiles?(files: Task[]): unknown;
}

const parentOf = (task: Task): Task | undefined => (task.filepath ? undefined : (task.suite ?? task.file));
const isConcurrent = (task: Task): boolean => ancestry(task, parentOf).some(({ concurrent }) => concurrent);

const places = new WeakMap<Task, Place>();

function subject(task: Task, hook?: string): Subject {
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

export function observeRunner(
  runner: VitestRunner,
  { root, recorder, instrumenter, selection }: Session,
): void {
  /** Where the errors of each running test's current attempt begin. */
  const running = new Map<Task, number>();
  const finishTest = (test: Task): void => {
    const state = test.result?.state;
    const outcome = state === "pass" ? "passed" : state === "fail" ? "failed" : "skipped";
    recorder.stopTest(test);
    recorder.report(
      subject(test),
      outcome,
      outcome === "failed" && test.result?.errors?.[running.get(test) ?? 0],
    );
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
    const phase = subject(suite, hook);
    phases.set(suite, phase);
    const setsUp = hook === "beforeAll" ? suite : undefined;
    recorder.startHook(phase, { setsUp, concurrent: isConcurrent(suite) });
  };
  const isOver = ({ result }: Task): boolean => !!result && !/^(run|queued)$/.test(result.state);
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

  /** Returns whether anything within the task is still to run. */
  const skipUnchosen = (task: Task): boolean => {
    const isChosen = task.tasks
      ? task.tasks.filter(skipUnchosen).length > 0
      : !!selection?.has(subject(task));
    if (!isChosen && !isOver(task)) task.mode = "skip";
    return isChosen;
  };

  const before = <Name extends keyof VitestRunner>(name: Name, act: VitestRunner[Name] & object): void =>
    intercept(
      runner,
      name,
      (proceed, values) => (Reflect.apply(act as () => void, undefined, values), proceed()),
    );

  before("importFile", (file, purpose) => {
    const hasInSourceTests = (): boolean =>
      withRealFs(() => fs.readFileSync(file, "utf8")).includes("import.meta.vitest");
    if (purpose === "setup" || !hasInSourceTests()) instrumenter.testFiles.add(normalize(file));
  });
  let collecting: Place = {};
  before("extendTaskContext", ({ task }) => places.set(task, definitionPlace(root, collecting)));
  before("onCollectStart", (file) => {
    collecting = { file: file.filepath && normalize(file.filepath) };
    phases.forEach((_, earlier) => endPhase(earlier, earlier.result?.state === "fail"));
    const load = { ...subject(file), key: {} };
    phases.set(file, load);
    recorder.startHook(load, { kind: "load" });
  });
  before("onCollected", (files) => files.forEach((file) => endPhase(file, file.result?.state === "fail")));
  if (selection) before("onCollected", (files) => files.forEach(skipUnchosen));
  before("onBeforeRunSuite", (suite) => {
    childStarts(suite);
    if (!isOver(suite)) startPhase(suite, "beforeAll");
  });
  before("onBeforeTryTask", (test, attempt) => {
    childStarts(test);
    if (attempt?.retry) recorder.report(subject(test), "failed");
    running.set(test, test.result?.errors?.length ?? 0);
    recorder.startTest(subject(test), isConcurrent(test));
  });
  before("onAfterRunTask", (test) => (finishTest(test), childEnded(test)));
  before("onAfterRunSuite", (suite) => {
    const failed = !!suite.result?.errors?.length;
    if (failed && !phases.has(suite)) startPhase(suite, "afterAll");
    endPhase(suite, failed);
    reportRest(suite);
    childEnded(suite);
  });
  before("onAfterRunFiles", (files) => {
    phases.forEach((_, suite) => endPhase(suite));
    files.forEach(reportRest);
  });
}
