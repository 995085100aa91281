// Mocha: listens to the events of each Runner.
import { EventEmitter } from "node:events";
import type { Outcome } from "../protocol.ts";
import { whenAssigned } from "../runtime/intercept.ts";
import type { Recorder, Subject } from "../runtime/recorder.ts";
import { ancestry, type Session } from "./session.ts";

interface Suite {
  parent?: Suite;
  file?: string;
  _beforeAll: Runnable[];
  _afterAll: Runnable[];
  eachTest(visit: (test: Runnable) => void): void;
}

interface Runnable extends EventEmitter {
  type?: string;
  parent?: Suite;
  file?: string;
  fullTitle(): string;
  currentRetry(): number;
}

interface Runner extends EventEmitter {
  suite: Suite;
  _grep: RegExp;
  _invert?: boolean;
  isParallelMode?(): boolean;
}

function observe(runner: Runner, recorder: Recorder): void {
  const root = runner.suite;
  /** A retry is a clone of its first attempt. */
  const firstAttempts = new WeakMap<Runnable, object>();
  const subject = (runnable: Runnable): Subject => ({
    key: firstAttempts.get(runnable) ?? runnable,
    name: runnable.fullTitle().trim(),
    file: runnable.file ?? runnable.parent?.file,
    suites: ancestry(runnable.parent, (suite) => suite.parent),
  });

  // A test's `afterEach` hooks run after its outcome is announced, so it lasts until something else starts.
  let active: { test: Runnable; outcome: Outcome; error?: unknown } | undefined;
  let suiteHook: Subject | undefined;
  const settle = (): void => {
    if (suiteHook) recorder.stopHook(suiteHook);
    if (active) {
      const test = subject(active.test);
      recorder.stopTest(test.key);
      recorder.report(test, active.outcome, active.error);
    }
    active = suiteHook = undefined;
  };
  const decide = (test: Runnable, outcome: Outcome, error?: unknown): void => {
    if (test !== active?.test) recorder.report(subject(test), outcome, error);
    else if (active.outcome !== "failed") active = { test, outcome, error };
  };

  runner.on("test", (test: Runnable) => {
    if (test === active?.test) return;
    if (active && test.currentRetry() > 0) firstAttempts.set(test, subject(active.test).key);
    settle();
    recorder.startTest(subject(test));
    active = { test, outcome: "skipped" };
  });
  runner.on("pass", (test: Runnable) => {
    decide(test, "passed");
    // After the run has ended, a second `done()` is thrown instead of being announced.
    test.prependListener("error", (error) => decide(test, "failed", error));
  });
  runner.on("pending", (test: Runnable) => decide(test, "skipped"));
  runner.on("retry", (test: Runnable, error) => decide(test, "failed", error));
  runner.on("fail", (failed: Runnable, error) => {
    if (failed.type === "test") decide(failed, "failed", error);
    else recorder.failHook(subject(failed), error, active && subject(active.test).key);
  });
  runner.on("hook", (hook: Runnable) => {
    const setsUp = hook.parent?._beforeAll.includes(hook) ? hook.parent : undefined;
    if (!setsUp && !hook.parent?._afterAll.includes(hook)) return;
    settle();
    recorder.startHook((suiteHook = subject(hook)), { setsUp });
  });
  runner.on("hook end", () => suiteHook && settle());
  runner.on("suite", settle).on("suite end", settle);
  runner.on("end", () => {
    settle();
    root.eachTest((test) => {
      const chosen = test.fullTitle().search(runner._grep) >= 0 !== !!runner._invert;
      if (chosen && !recorder.hasOutcome(subject(test).key)) decide(test, "skipped");
    });
  });
}

/** A Runner is recognised as it is constructed, however Mocha was started and whichever module system loaded it. */
export function watchMocha({ recorder }: Session): void {
  whenAssigned<Runner>(EventEmitter.prototype, "_defaultGrep", (runner) => {
    // With --parallel, the main process only replays what its workers have recorded.
    if (!runner.isParallelMode?.()) observe(runner, recorder);
  });
}
