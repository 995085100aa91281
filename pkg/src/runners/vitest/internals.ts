// What is used of Vitest's own objects, in versions 2 to 5. This runs in Node.js and in browsers.
import type { Extensible } from "./fixtures.ts";

/** A test, a suite or a file, as in @vitest/runner. */
export interface Task {
  name: string;
  suite?: Task;
  file?: Task;
  filepath?: string;
  mode: string;
  concurrent?: boolean;
  /** Whether it is expected to fail. */
  fails?: boolean;
  context?: object;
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
  onBeforeRunTask?(test: Task): unknown;
  onBeforeTryTask?(test: Task): unknown;
  onAfterRunTask?(test: Task): unknown;
  onAfterRunFiles?(files: Task[]): unknown;
}

/** The global object of the realm in which tests run. */
export interface VitestRealm {
  __vitest_index__?: Record<"test" | "it", Extensible>;
}

/** Vitest gives this method to every runner as soon as it is constructed. */
export const RUNNER_MARK = "onTaskUpdate";

/** What vite-node, and from Vitest 4 the module evaluator, put around a module's code. */
export const MODULE_WRAPPER = /^('use strict';\s*async \([^)]*\)=>\{\{)([^]*)(\n\}\})$/;
