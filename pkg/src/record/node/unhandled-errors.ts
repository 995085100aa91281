// Uncaught exceptions and unhandled rejections, for runners that fail a run over them but blame no test.
import { setImmediate } from "node:timers";
import { UNHANDLED, unhandledAfter, type UnhandledKind } from "../../runners/unhandled.ts";
import { intercept } from "../runtime/intercept.ts";
import type { Recorder, Subject } from "../runtime/recorder.ts";

export class UnhandledErrors {
  /** Node.js announces a rejection only when no microtask is left, by when several tests may have run. */
  #recent: Subject[] = [];
  #isTurnOver = true;
  #isBlamed = false;

  /** A listener of our own would keep the process alive, and make runners think that a test handles the error. */
  constructor(recorder: Recorder) {
    intercept(process, "emit", (proceed, values: unknown[]) => {
      const [event, error] = values as [UnhandledKind, unknown];
      // The runner has one listener. A second is that of a test which expects the error.
      if (!Object.hasOwn(UNHANDLED, event) || process.listenerCount(event) > 1) return proceed();
      recorder.noteUnhandled(error);
      const suspects = [...this.#recent];
      const last = suspects.at(-1);
      this.#isBlamed = false;
      const hasListener = proceed();
      if (last && hasListener && !this.#isBlamed) {
        recorder.failUnhandled(unhandledAfter(last, event), error, suspects);
      }
      return hasListener;
    });
  }

  /** Says that the runner has failed a test with the error that it is handling. */
  noteBlamed(): void {
    this.#isBlamed = true;
  }

  noteStart(test: Subject): void {
    this.#recent.push(test);
    if (!this.#isTurnOver) return;
    this.#isTurnOver = false;
    setImmediate(() => {
      this.#recent = this.#recent.slice(-1);
      this.#isTurnOver = true;
    }).unref();
  }
}
