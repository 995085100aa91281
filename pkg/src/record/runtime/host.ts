// All that the runtime needs from the place where it runs, be that Node.js or a browser.
import type { CoverageChunk, JournalEvent } from "../protocol.ts";

/** Where one thread's record goes, as it happens. */
export interface Journal {
  write(event: JournalEvent): void;
  writeCoverage(row: number, chunk: CoverageChunk): void;
}

export interface CallbackFollower {
  enable(): void;
  disable(): void;
}

export interface Host {
  journal: Journal;
  /** Microseconds on a clock that all threads share and that no test can fake. */
  now(): number;
  /** Any value as text, for a message. */
  inspect(value: unknown): string;
  /** Takes secrets out of a text. */
  mask(text: string): string;
  /** Moves a stack trace's frames to where they are without probes. */
  correctStack(stack: string): string;
  /** Calls back as the host's own assertions make an error, if they do not use `Error.captureStackTrace`. */
  watchAssertions?(onMade: (error: unknown) => void): void;
  /** While enabled, calls `remember` as a callback is scheduled, and gives the result to `restore` as it starts. */
  followCallbacks<T>(remember: () => T, restore: (remembered: T | undefined) => void): CallbackFollower;
}
