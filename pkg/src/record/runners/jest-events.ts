// Turns the events of jest-circus into calls of the recorder.
import { definitionPlace, type Place } from "../node/call-sites.ts";
import { intercept } from "../runtime/intercept.ts";
import type { Subject } from "../runtime/recorder.ts";
import { ancestry, type Session } from "./runner.ts";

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
  mode?: string;
  concurrent?: boolean;
  /** Made where the test is defined. */
  asyncError: object;
  errors: unknown[];
  fn?: () => unknown;
}

interface Hook {
  type: string;
  parent: Block;
  asyncError: object;
}

export interface CircusEvent {
  name: string;
  test?: Test;
  hook?: Hook;
  error?: unknown;
  asyncError?: object;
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
  { root, recorder, selection }: Session,
  entry: string,
): (event: CircusEvent, state: CircusState) => void {
  const places = new WeakMap<object, Place>();
  const subject = (key: Test | Hook): Subject => {
    const suites = ancestry(key.parent, (block) => block.parent);
    const title = "name" in key ? key.name : `"${key.type}" hook`;
    const name = [...suites.slice(1).map((block) => block.name), title].join(" ");
    return { key, name, file: entry, ...places.get(key.asyncError), entry, suites };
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

  const onStart = (tests: Test[]): void => {
    for (const test of tests) if (selection && !selection.has(subject(test))) test.mode = "skip";
    followConcurrent(tests);
  };

  return (event, state) => {
    if (event.asyncError && /^add_(test|hook)$/.test(event.name))
      places.set(event.asyncError, definitionPlace(root, { file: entry }));
    else if (event.name === "run_start") onStart(testsIn(state.rootDescribeBlock));
    // An error can reach a test after it is done.
    else if (event.name === "run_finish") finished.forEach(report);
    else if (event.hook?.type.endsWith("All")) onSuiteHook(event, event.hook);
    else if (event.test) onTest(event.name, event.test);
  };
}
