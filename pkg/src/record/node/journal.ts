// One thread's record, written as it happens so that it survives a kill.
import fs from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { plainJson } from "../plain-json.ts";
import { CHUNKS_EXTENSION, type CoverageChunk, EVENTS_EXTENSION, type JournalEvent } from "../protocol.ts";
import type { Journal } from "../runtime/host.ts";
import { withRealFs } from "./real-fs.ts";
import { reportTrouble } from "./trouble.ts";

// Taken before any test can fake it.
const clock = process.hrtime.bigint;

export const now = (): number => Number(clock() / 1000n);

export class FileJournal implements Journal {
  readonly #startedAt = now();
  readonly id = `${this.#startedAt}-${process.pid}-${threadId}`;
  readonly #folder: string;
  readonly #ancestors: string[];
  #files?: { events: number; chunks: number };
  #chunkBytes = 0;
  #isBroken = false;
  readonly #waiting = new Map<JournalEvent["type"], (() => void)[]>();

  constructor(folder: string, ancestors: string[]) {
    this.#folder = folder;
    this.#ancestors = ancestors;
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
    this.#append("events", `${plainJson(event)}\n`);
  }

  writeCoverage(row: number, chunk: CoverageChunk): void {
    const text = plainJson(chunk);
    this.#append("chunks", text);
    const length = Buffer.byteLength(text);
    this.write({ type: "coverage", row, offset: this.#chunkBytes, length });
    this.#chunkBytes += length;
  }

  #append(file: "events" | "chunks", text: string): void {
    if (this.#isBroken) return;
    withRealFs(() => {
      try {
        fs.writeFileSync((this.#files ?? this.#open())[file], text);
      } catch (error) {
        this.#isBroken = true;
        reportTrouble(this.#folder, error as Error);
      }
    });
  }

  /** Most processes, such as npm's own, never get this far. */
  #open(): { events: number; chunks: number } {
    const open = (extension: string): number => fs.openSync(join(this.#folder, this.id + extension), "a");
    this.#files = { chunks: open(CHUNKS_EXTENSION), events: open(EVENTS_EXTENSION) };
    this.write({ type: "start", at: this.#startedAt, ancestors: this.#ancestors });
    return this.#files;
  }
}
