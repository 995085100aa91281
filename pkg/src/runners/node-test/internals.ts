// What is used of node:test's own objects, in Node.js 20 to 26.
import { privateNames } from "../private-names.ts";

/** lib/internal/test_runner/test.js. Tests, suites, hooks, files and the root are all of this class. */
export interface Test {
  name: string;
  parent: Test | null;
  subtests: Test[];
  hooks: Record<"before" | "after", unknown[]>;
  /** With no isolation, the file that the root is loading. */
  entryFile?: string | null;
  reportedType?: string;
  hookType?: string;
  parentTest?: Test | null;
  concurrency: number;
  passed: boolean;
  skipped: boolean;
  isTodo: boolean;
  expectFailure?: unknown;
  /** With --test-rerun-failures, set if the test passed before and is not run again. */
  passedAttempt?: number;
  error: (Error & { code?: string; failureType?: string }) | null;
  fn(context: unknown): unknown;
  run(): Promise<void>;
  fail(error: unknown): void;
  postRun(): void;
  finalize(): void;
  abortController: AbortController;
  reporter: object;
  createSubtest(...definition: Definition): Test;
  start(): Promise<void>;
  runHook(name: string, values: unknown): Promise<void>;
  getRunArgs(): unknown;
}

export type Definition = [kind: unknown, name: unknown, options: unknown, body: unknown, overrides?: object];

/** Set late by the constructor of a test. */
export const TEST_MARK = "waitingOn";
/** The same. Experiments need their own, since a name can be watched only once. */
export const RERUN_MARK = "finished";

export const checkTest = privateNames<Test>("node:internal/test_runner/test", [
  "run",
  "fail",
  "postRun",
  "finalize",
]);
