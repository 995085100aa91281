// One thread's record, written as it happens so that it survives a kill.
import fs from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { plainJson } from "../plain-json.ts";
import { CHUNKS_EXTENSION, type CoverageChunk, EVENTS_EXTENSION, type JournalEvent } from "../protocol.ts";
import type { Journal } from "../runtime/host.ts";
import { withRealFs } from "./real-fs.ts";

// Taken before any test can fake it.
const clock = process.hrtime.bigint;

export const now = (): number => Number(clock() / 1000n);

export class FileJournal implements Journal {
  readonly #startedAt = now();
  readonly id = `${this.#startedAt}-${process.pid}-${threadId}`;
  readonly #path: string;
  readonly #ancestors: string[];
  #files?: { events: number; chunks: number };
  #chunkBytes = 0;

  constructor(folder: string, ancestors: string[]) {
    this.#path = join(folder, this.id);
    this.#ancestors = ancestors;
  }

  write(event: JournalEvent): void {
    this.#append("events", `${plainJson(event)}\n`);
  }

  writeCoverage(row: number, chunk: CoverageChunk): void {
    const text = plainJson(chunk);
    this.#append("chunks", text);
    this.write({ type: "coverage", row, offset: this.#chunkBytes, length: text.length });
    this.#chunkBytes += text.length;
  }

  #append(file: "events" | "chunks", text: string): void {
    withRealFs(() => {
      try {
        fs.writeFileSync((this.#files ?? this.#open())[file], text);
      } catch (error) {
        // A process that outlives the recording finds the folder gone, and must carry on regardless.
        if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
      }
    });
  }

  /** Most processes, such as npm's own, never get this far. */
  #open(): { events: number; chunks: number } {
    const open = (extension: string): number => fs.openSync(this.#path + extension, "a");
    this.#files = { chunks: open(CHUNKS_EXTENSION), events: open(EVENTS_EXTENSION) };
    this.write({ type: "start", at: this.#startedAt, ancestors: this.#ancestors });
    return this.#files;
  }
}
