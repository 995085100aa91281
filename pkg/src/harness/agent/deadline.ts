// Ends a test that waits for something which an edit has kept from happening.
import { performance } from "node:perf_hooks";
import timers from "node:timers";

const WATCH_EVERY_MS = 5;

// Taken before any test can fake them.
const { setInterval, clearInterval } = timers;
const { eventLoopUtilization } = performance;

/** It counts only the time that the process is idle, which hardly grows on a busy machine. */
export class Deadline {
  isPast = false;
  /** The longest that any one test has waited. */
  longestMs = 0;
  #start = eventLoopUtilization().idle;
  readonly #listeners: ((error: Error) => void)[] = [];
  readonly #watch: NodeJS.Timeout;

  constructor(mostIdleMs: number, isStopped: () => boolean) {
    this.#watch = setInterval(() => {
      if (this.#waitedMs() <= mostIdleMs && !isStopped()) return;
      this.isPast = true;
      // The hooks that follow may wait too, and are ended in their turn.
      this.nextTest();
      const error = new Error("faultlens ended an experiment that waited too long.");
      for (const listener of this.#listeners.splice(0)) listener(error);
    }, WATCH_EVERY_MS).unref();
  }

  /** Each test has the whole allowance. */
  nextTest(): void {
    this.longestMs = Math.max(this.longestMs, this.#waitedMs());
    this.#start = eventLoopUtilization().idle;
  }

  whenPast(listener: (error: Error) => void): void {
    this.#listeners.push(listener);
  }

  race<T>(work: PromiseLike<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      work.then(resolve, reject);
      this.whenPast(reject);
    });
  }

  close(): void {
    this.nextTest();
    clearInterval(this.#watch);
  }

  #waitedMs(): number {
    return eventLoopUtilization().idle - this.#start;
  }
}
