import type { Subject } from "../record/runtime/recorder.ts";

export const UNHANDLED = {
  uncaughtException: "Uncaught exception",
  unhandledRejection: "Unhandled rejection",
};
export type UnhandledKind = keyof typeof UNHANDLED;

/** Stands for an error that no test is blamed for. */
export function unhandledAfter(test: Subject, kind: UnhandledKind = "uncaughtException"): Subject {
  return { ...test, key: {}, name: `${UNHANDLED[kind]} after "${test.name}" began` };
}
