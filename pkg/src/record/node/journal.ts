// One thread's record, written as it happens so that it survives a kill.
import fs from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { plainJson } from "../plain-json.ts";
import { CHUNKS_EXTENSION, type CoverageChunk, EVENTS_EXTENSION, type JournalEvent } from "../protocol.ts";
import type { Journal } from "../runtime/host.ts";
import { maskedChunk, maskedEvent } from "./masked-events.ts";
import { withRealFs, withRealWrites } from "./real-fs.ts";
import { reportTrouble } from "./trouble.ts";

// Taken before any test can fake it.
const clock = process.hrtime.bigint;

export const now = (): number => Number(clock() / 1000n);

/** Coverage this short goes among the events, which saves a write and a read. */
const SHORT_CHUNK = 400;

export class FileJournal implements Journal {
  readonly #startedAt = now();
  readonly id = `${this.#startedAt}-${process.pid}-${threadId}`;
  readonly #folder: string;
  readonly #ancestors: string[];
  #files?: { events: number; chunks: number };
  #chunkBytes = 0;
  #unwritten = "";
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
    this.#unwritten += `${plainJson(maskedEvent(event))}\n`;
    // Another event follows these at once, so one write serves both.
    if (event.type === "open" || event.type === "tree") return;
    const text = this.#unwritten;
    this.#unwritten = "";
    this.#append("events", text);
  }

  writeCoverage(row: number, coverage: CoverageChunk): void {
    const chunk = maskedChunk(coverage);
    const text = plainJson(chunk);
    if (text.length <= SHORT_CHUNK) return this.write({ type: "coverage", row, place: chunk });
    this.#append("chunks", text);
    const length = Buffer.byteLength(text);
    this.write({ type: "coverage", row, place: { offset: this.#chunkBytes, length } });
    this.#chunkBytes += length;
  }

  #append(file: "events" | "chunks", text: string): void {
    if (this.#isBroken) return;
    try {
      const files = this.#files ?? withRealFs(() => this.#open());
      withRealWrites(() => fs.writeFileSync(files[file], text));
    } catch (error) {
      this.#isBroken = true;
      withRealFs(() => reportTrouble(this.#folder, error as Error));
    }
  }

  /** Most processes, such as npm's own, never get this far. */
  #open(): { events: number; chunks: number } {
    const open = (extension: string): number => fs.openSync(join(this.#folder, this.id + extension), "a");
    this.#files = { chunks: open(CHUNKS_EXTENSION), events: open(EVENTS_EXTENSION) };
    const start: JournalEvent = { type: "start", at: this.#startedAt, ancestors: this.#ancestors };
    this.#append("events", `${plainJson(start)}\n`);
    return this.#files;
  }
}
