// What a runner's adapter is, and what it is given.
import type { Instrumenter } from "../hooks/instrumenter.ts";
import type { Recorder } from "../runtime/recorder.ts";
import type { Selection } from "./selection.ts";

/** The recorder within one thread. */
export interface Session {
  root: string;
  recorder: Recorder;
  instrumenter: Instrumenter;
  /** The tests to run, if not all. */
  selection?: Selection;
  /** Lets instrumented code run in a realm that the runner has made. */
  exposeTo(realm: object): void;
  /** Calls back once a CommonJS module has loaded, if its path, with forward slashes, matches. */
  whenLoaded<Exports>(path: RegExp, loaded: (exports: Exports) => void): void;
}

export interface Runner {
  name: string;
  /** Called in every thread before its program starts. It must do nothing until the runner shows itself. */
  watch(session: Session): void;
}

/** The suites around a test, outermost first. */
export function ancestry<Suite>(
  innermost: Suite | null | undefined,
  parentOf: (suite: Suite) => Suite | null | undefined,
): Suite[] {
  return innermost ? [...ancestry(parentOf(innermost), parentOf), innermost] : [];
}
