// What is used of AVA's own objects, in versions 6 to 8.
import { privateNames } from "../private-names.ts";

/** lib/runner.js: a test or hook as it is declared. */
export interface Task {
  title: string;
  metadata: { type: string; serial: boolean; skipped: boolean; failing: boolean };
}

/** lib/test.js. A test or hook that is being run. A test's hooks share its context. */
export interface Runnable extends Task {
  contextRef: object;
}

/** lib/assert.js or lib/assertion-error.js. */
export interface AvaError extends Error {
  assertionStack?: string;
  savedError?: Error;
  formattedDetails?: { label: string; formatted: string }[];
}

/** lib/runner.js. */
export interface AvaRunner {
  file: string;
  serial: boolean;
  tasks: Record<"serial" | "concurrent", Task[]>;
  registerUniqueTitle(title: string): boolean;
  on(event: "finish", listener: () => void): unknown;
  start(): unknown;
  runTest(task: Task, context: object): Promise<boolean>;
  runSingle(runnable: Runnable): Promise<{ passed: boolean; error?: AvaError }>;
}

/** By the time that its constructor sets this, a runner has all that is used of it. */
export const RUNNER_MARK = "chain";

export const checkRunner = privateNames<AvaRunner>("ava/lib/runner.js", [
  "file",
  "tasks",
  "registerUniqueTitle",
  "start",
  "runSingle",
]);
