// Turns the events of jest-circus into calls of the recorder.
import { intercept } from "../runtime/intercept.ts";
import type { Recorder, Subject } from "../runtime/recorder.ts";
import { ancestry } from "./session.ts";

interface Block {
  type: "describeBlock";
  name: string;
  parent?: Block;
  children: (Block | Test)[];
}

interface Test {
  type: "test";
  name: string;
  parent: Block;
  concurrent?: boolean;
  errors: unknown[];
  fn?: () => unknown;
}

interface Hook {
  type: string;
  parent: Block;
}

export interface CircusEvent {
  name: string;
  test?: Test;
  hook?: Hook;
  error?: unknown;
}

export interface CircusState {
  rootDescribeBlock: Block;
}

const testsIn = (block: Block): Test[] =>
  block.children.flatMap((c) => (c.type === "test" ? [c] : testsIn(c)));

/** Jest pairs what was thrown with an error made where the test was defined. A time-out throws only text. */
function errorOf({ errors: [first] }: Test): unknown {
  if (!Array.isArray(first)) return first;
  const [thrown, definition] = first as [unknown, Error | undefined];
  return typeof thrown === "string" ? { message: thrown, stack: definition?.stack } : (thrown ?? definition);
}

export function circusListener(
  recorder: Recorder,
  file: string,
): (event: CircusEvent, state: CircusState) => void {
  const subject = (key: Test | Hook): Subject => {
    const suites = ancestry(key.parent, (block) => block.parent);
    const title = "name" in key ? key.name : `"${key.type}" hook`;
    return { key, file, suites, name: [...suites.slice(1).map((block) => block.name), title].join(" ") };
  };
  const running = new Set<Test>();
  const finished = new Set<Test>();
  const start = (test: Test): void => {
    if (!running.has(test)) recorder.startTest(subject(test), test.concurrent);
    running.add(test);
  };
  const stop = (test: Test): boolean => (recorder.stopTest(test), running.delete(test));
  /** By `test_done`, Jest has replaced an error of node:assert with text that has no stack. */
  const thrown = new WeakMap<Test, unknown>();
  const report = (test: Test): void => {
    recorder.report(
      subject(test),
      test.errors.length > 0 ? "failed" : "passed",
      thrown.get(test) ?? errorOf(test),
    );
  };

  /** Before Jest 30, a concurrent test's function is called long before its `test_start`. */
  const followConcurrent = (tests: Test[]): void => {
    if (!tests.some((test) => test.concurrent)) return;
    for (const test of tests.filter(({ fn }) => fn)) {
      intercept(test, "fn", (proceed) => (start(test), recorder.focus(test), proceed()));
    }
  };

  const onTest = (name: string, test: Test): void => {
    // A test that has errors before it starts is blocked by a failed `beforeAll`.
    if (name === "test_start" && test.errors.length === 0) start(test);
    if (name === "test_retry") thrown.delete(test);
    if (name.endsWith("_failure") && !thrown.has(test)) thrown.set(test, errorOf(test));
    if (!/^test_(done|skip|todo)$/.test(name)) return;
    if (stop(test) && name === "test_done") {
      finished.add(test);
      report(test);
    } else {
      recorder.report(subject(test), "skipped");
    }
  };

  const onSuiteHook = ({ name, error }: CircusEvent, hook: Hook): void => {
    const setsUp = hook.type === "beforeAll" ? hook.parent : undefined;
    if (name === "hook_start") return recorder.startHook(subject(hook), { setsUp });
    if (name === "hook_failure") recorder.failHook(subject(hook), error);
    recorder.stopHook(subject(hook));
  };

  return (event, state) => {
    if (event.name === "run_start") followConcurrent(testsIn(state.rootDescribeBlock));
    // An error can reach a test after it is done.
    else if (event.name === "run_finish") finished.forEach(report);
    else if (event.hook?.type.endsWith("All")) onSuiteHook(event, event.hook);
    else if (event.test) onTest(event.name, event.test);
  };
}
