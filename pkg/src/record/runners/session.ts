import type { Instrumenter } from "../hooks/instrumenter.ts";
import type { Recorder } from "../runtime/recorder.ts";

/** The shared core, as each runner's adapter gets it. */
export interface Session {
  root: string;
  recorder: Recorder;
  instrumenter: Instrumenter;
  /** Lets instrumented code run in a realm that the runner has made. */
  exposeTo(realm: object): void;
}

/** The suites around a test, outermost first. */
export function ancestry<Suite>(
  innermost: Suite | null | undefined,
  parentOf: (suite: Suite) => Suite | null | undefined,
): Suite[] {
  return innermost ? [...ancestry(parentOf(innermost), parentOf), innermost] : [];
}
