// Reads back what each thread wrote. Coverage stays on disk until it is needed.
import { closeSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { basename, join } from "node:path";
import {
  CHUNKS_EXTENSION,
  type CoverageChunk,
  EVENTS_EXTENSION,
  IDLE_ROW,
  type JournalEvent,
  type Order,
  type Problem,
  type Result,
} from "../protocol.ts";
import { chargeHelpers } from "./helpers.ts";

export interface ChunkPlace {
  journal: JournalRecord;
  /** The chunk itself, or where it is in the journal's file of chunks. */
  place: Extract<JournalEvent, { type: "coverage" }>["place"];
}

export interface JournalRow {
  name: string;
  sharedWith?: number;
  openedAt: number;
  closedAt: number;
  chunks: ChunkPlace[];
  /** The slot of the last loop that it spent long in. */
  loop?: number;
  /** The tests whose late work may have changed its outcome or its coverage. */
  leaks?: string[];
  /** Microseconds spent on instrumenting the files that it loaded. */
  instrumenting?: number;
}

export class JournalRecord {
  startedAt = 0;
  ancestors: { id: string; row?: number }[] = [];
  readonly scripts: { key: string; base: number }[] = [];
  /** Parent and function slot of each node, alternating. */
  readonly tree: number[] = [];
  readonly rows = new Map<number, JournalRow>([
    [IDLE_ROW, { name: "", openedAt: 0, closedAt: 0, chunks: [] }],
  ]);
  readonly results = new Map<number, Result>();
  /** By the id of a result. */
  readonly orders = new Map<number, Order>();
  /** What it ran outside tests of its own, up to each message that it sent. */
  readonly messages: { at: number; toClient: boolean; chunks: ChunkPlace[] }[] = [];
  #latestRow?: JournalRow;
  readonly problems: { problem: Problem; subject: string }[] = [];

  constructor(readonly path: string) {
    // The last piece is empty, or a line that a kill cut short.
    const lines = readFileSync(path + EVENTS_EXTENSION, "utf8")
      .split("\n")
      .slice(0, -1);
    for (const line of lines) this.#apply(JSON.parse(line) as JournalEvent);
  }

  #noteInstrumenting(took: number): void {
    const row = this.#latestRow?.closedAt === Infinity ? this.#latestRow : this.rows.get(IDLE_ROW);
    if (row) row.instrumenting = (row.instrumenting ?? 0) + took;
  }

  #apply(event: JournalEvent): void {
    const row = "row" in event ? this.rows.get(event.row) : undefined;
    switch (event.type) {
      case "start":
        this.startedAt = event.at;
        this.ancestors = event.ancestors.map((ancestor) => {
          const [id = "", starter] = ancestor.split("@");
          return { id, row: Number(starter) };
        });
        break;
      case "script":
        this.scripts.push(event);
        break;
      case "tree":
        for (const value of event.nodes) this.tree.push(value);
        break;
      case "open":
        this.#latestRow = { ...event, openedAt: event.at, closedAt: Infinity, chunks: [] };
        this.rows.set(event.row, this.#latestRow);
        break;
      case "close":
        if (row) row.closedAt = event.at;
        break;
      case "coverage":
        row?.chunks.push({ journal: this, place: event.place });
        break;
      case "loop":
        if (row) row.loop = event.slot;
        break;
      case "message":
        this.messages.push({ ...event, chunks: this.rows.get(IDLE_ROW)?.chunks.splice(0) ?? [] });
        break;
      case "instrumented":
        this.#noteInstrumenting(event.took);
        break;
      case "leak":
        for (const affected of event.affected.flatMap((id) => this.rows.get(id) ?? []))
          (affected.leaks ??= []).push(event.test);
        break;
      case "order":
        this.orders.set(event.result, event.order);
        break;
      case "result":
        this.results.set(event.result.id, event.result);
        break;
      case "problem":
        this.problems.push(event);
    }
  }
}

/** Keeps one journal's file open at a time, since chunks are mostly read in the order of writing. */
export class ChunkReader {
  #open?: { journal: JournalRecord; file: number };

  read({ journal, place }: ChunkPlace): CoverageChunk {
    if ("counts" in place) return place;
    const { offset, length } = place;
    if (this.#open?.journal !== journal) {
      this.close();
      this.#open = { journal, file: openSync(journal.path + CHUNKS_EXTENSION, "r") };
    }
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.#open.file, bytes, 0, length, offset);
    return JSON.parse(bytes.toString()) as CoverageChunk;
  }

  close(): void {
    if (this.#open) closeSync(this.#open.file);
    this.#open = undefined;
  }
}

export function readJournals(folder: string): JournalRecord[] {
  const ids = readdirSync(folder)
    .filter((name) => name.endsWith(EVENTS_EXTENSION))
    .map((name) => basename(name, EVENTS_EXTENSION));
  return chargeHelpers(new Map(ids.map((id) => [id, new JournalRecord(join(folder, id))])));
}
