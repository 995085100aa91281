// One thread's record, written as it happens so that it survives a kill.
import fs from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { type CoverageChunk, JOURNAL_EXTENSION, type JournalEvent } from "../protocol.ts";
import type { Journal } from "../runtime/host.ts";
import { JournalBytes } from "./journal-bytes.ts";
import { maskedEvent } from "./masked-events.ts";
import { withRealFs, withRealWrites } from "./real-fs.ts";
import { reportTrouble } from "./trouble.ts";

// Taken before any test can fake it.
const clock = process.hrtime.bigint;

export const now = (): number => Number(clock() / 1000n);

/** Another event follows these at once, so one write serves both. */
const ALWAYS_FOLLOWED: JournalEvent["type"][] = ["open", "keys", "tree"];

export class FileJournal implements Journal {
  readonly #startedAt = now();
  readonly id = `${this.#startedAt}-${process.pid}-${threadId}`;
  readonly #folder: string;
  readonly #unwritten = new JournalBytes();
  #file?: number;
  #isBroken = false;
  readonly #waiting = new Map<JournalEvent["type"], (() => void)[]>();

  constructor(folder: string, ancestors: string[]) {
    this.#folder = folder;
    this.#unwritten.addEvent({ type: "start", at: this.#startedAt, ancestors });
  }

  /** Calls back as the first test or hook of this thread starts. */
  whenTestsBegin(callback: () => void): void {
    this.whenFirst("open", callback);
  }

  whenFirst(type: JournalEvent["type"], callback: () => void): void {
    this.#waiting.set(type, [...(this.#waiting.get(type) ?? []), callback]);
  }

  write(event: JournalEvent): void {
    for (const callback of this.#waiting.get(event.type)?.splice(0) ?? []) callback();
    this.#unwritten.addEvent(maskedEvent(event));
    if (!ALWAYS_FOLLOWED.includes(event.type)) this.#flush();
  }

  writeCoverage(row: number, chunk: CoverageChunk): void {
    this.#unwritten.addCoverage(row, chunk);
    this.#flush();
  }

  /** Most processes, such as npm's own, never get this far, and so leave no file. */
  #flush(): void {
    const bytes = this.#unwritten.take();
    if (this.#isBroken) return;
    try {
      const file = (this.#file ??= withRealFs(() =>
        fs.openSync(join(this.#folder, this.id + JOURNAL_EXTENSION), "a"),
      ));
      withRealWrites(() => fs.writeFileSync(file, bytes));
    } catch (error) {
      this.#isBroken = true;
      withRealFs(() => reportTrouble(this.#folder, error as Error));
    }
  }
}
