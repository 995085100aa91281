// node:test: follows the runner's own Test objects, whose final state is what reporters are told.
import { AsyncResource } from "node:async_hooks";
import { isMainThread } from "node:worker_threads";
import type { Outcome } from "../protocol.ts";
import { intercept, whenAssigned } from "../runtime/intercept.ts";
import type { Recorder, Subject } from "../runtime/recorder.ts";
import { projectPath } from "../settings.ts";
import { ancestry, type Session } from "./session.ts";

/** Tests, suites, hooks and the root are all of this class. */
interface Test {
  name: string;
  parent: Test | null;
  loc?: { file?: string };
  reportedType?: string;
  hookType?: string;
  parentTest?: Test | null;
  concurrency: number;
  passed: boolean;
  skipped: boolean;
  isTodo: boolean;
  error: (Error & { code?: string; failureType?: string }) | null;
  run(): Promise<void>;
  postRun(): void;
  finalize(): void;
}

/** Stands for the test file, around all its tests. */
const FILE = {};

const isGroup = (test: Test): boolean => test.parent === null || test.reportedType === "suite";
const scopeOf = (test: Test): object => (test.parent === null ? FILE : test);
const isConcurrent = (test: Test | null | undefined): boolean =>
  ancestry(test, (outer) => outer.parent).some((outer) => outer.concurrency > 1);

function causeOf({ error }: Test): unknown {
  return error?.code === "ERR_TEST_FAILURE" ? (error.cause ?? error) : error;
}

function subject(key: Test, title: string, parent: Test | null | undefined): Subject {
  const outer = ancestry(parent, (test) => test.parent);
  const name = [...outer.slice(1).map((test) => test.name), title].join(" ");
  // A test's location may be in a helper that defines tests, so the entry file comes first.
  const file = process.env.NODE_TEST_CONTEXT ? process.argv[1] : (key.loc?.file ?? process.argv[1]);
  return { key, name, file, suites: outer.map(scopeOf) };
}

class Observer {
  readonly #started = new WeakSet<Test>();

  constructor(private readonly recorder: Recorder) {}

  onRun(test: Test): void {
    const { hookType, parentTest } = test;
    if (hookType) {
      // Other hooks are part of the test that they run for.
      if (hookType.endsWith("Each") || !parentTest || !isGroup(parentTest)) return;
      const setsUp = hookType === "before" ? scopeOf(parentTest) : undefined;
      this.recorder.startHook(this.#hook(test), { setsUp, concurrent: isConcurrent(parentTest.parent) });
    } else if (isGroup(test)) {
      return;
    } else {
      this.recorder.startTest(subject(test, test.name, test.parent), isConcurrent(test.parent));
    }
    this.#started.add(test);
  }

  onEnd(test: Test): void {
    if (!test.hookType) return this.recorder.stopTest(test);
    if (!this.#started.has(test)) return;
    if (test.error) this.recorder.failHook(this.#hook(test), causeOf(test));
    this.recorder.stopHook(this.#hook(test));
  }

  onOutcome(test: Test): void {
    if (test.hookType || !test.parent) return;
    if (isGroup(test)) {
      // A suite whose own function throws.
      const failed = test.error?.failureType === "testCodeFailure";
      if (failed) this.recorder.failHook(subject(test, test.name, test.parent), causeOf(test));
      return;
    }
    let outcome: Outcome = test.passed ? "passed" : "failed";
    if (test.skipped || test.isTodo || !this.#started.has(test) || this.#isBlocked(test)) outcome = "skipped";
    this.recorder.report(subject(test, test.name, test.parent), outcome, causeOf(test));
  }

  /** A failed `before` at the top of a file fails each test with the hook's own error. */
  #isBlocked(test: Test): boolean {
    return test.error?.message === "failed running before hook" && test.parent?.parent === null;
  }

  #hook(hook: Test): Subject {
    return subject(hook, `"${hook.hookType}" hook`, hook.parentTest);
  }
}

/** A file that fails with no failing test, as when it throws while loading, is itself the failure. */
function watchFile({ recorder, root }: Session): void {
  const file = process.argv[1];
  if (!process.env.NODE_TEST_CONTEXT || !isMainThread || !file) return;
  let uncaught: unknown;
  process.on("uncaughtExceptionMonitor", (error) => (uncaught ??= error));
  process.on("exit", (code) => {
    if (code === 0 || recorder.hasFailure()) return;
    const error = uncaught ?? `The test file exited with status ${code}.`;
    recorder.failHook({ key: FILE, name: projectPath(root, file), file, suites: [] }, error);
  });
}

export function watchNodeTest(session: Session): void {
  const observer = new Observer(session.recorder);
  watchFile(session);
  whenAssigned<Test>(AsyncResource.prototype, "waitingOn", (test) => {
    // The process that runs `node --test` has one of these for each child, which records itself.
    if (test.constructor.name === "FileTest") return;
    intercept(test, "run", (proceed) => (observer.onRun(test), proceed()));
    intercept(test, "postRun", (proceed) => {
      observer.onEnd(test);
      proceed();
      observer.onOutcome(test);
    });
    intercept(test, "finalize", (proceed) => (proceed(), observer.onOutcome(test)));
  });
}
