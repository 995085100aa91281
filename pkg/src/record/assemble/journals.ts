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

export interface ChunkPlace {
  journal: JournalRecord;
  offset: number;
  length: number;
}

export interface JournalRow {
  name: string;
  sharedWith?: number;
  openedAt: number;
  closedAt: number;
  chunks: ChunkPlace[];
  /** The slot of the last loop that it spent long in. */
  loop?: number;
}

export class JournalRecord {
  startedAt = 0;
  ancestors: string[] = [];
  readonly scripts: { key: string; base: number }[] = [];
  /** Parent and function slot of each node, alternating. */
  readonly tree: number[] = [];
  readonly rows = new Map<number, JournalRow>([
    [IDLE_ROW, { name: "", openedAt: 0, closedAt: 0, chunks: [] }],
  ]);
  readonly results = new Map<number, Result>();
  /** By the id of a result. */
  readonly orders = new Map<number, Order>();
  readonly problems: { problem: Problem; subject: string }[] = [];

  constructor(readonly path: string) {
    // The last piece is empty, or a line that a kill cut short.
    const lines = readFileSync(path + EVENTS_EXTENSION, "utf8")
      .split("\n")
      .slice(0, -1);
    for (const line of lines) this.#apply(JSON.parse(line) as JournalEvent);
  }

  #apply(event: JournalEvent): void {
    const row = "row" in event ? this.rows.get(event.row) : undefined;
    switch (event.type) {
      case "start":
        this.startedAt = event.at;
        this.ancestors = event.ancestors;
        break;
      case "script":
        this.scripts.push(event);
        break;
      case "tree":
        for (const value of event.nodes) this.tree.push(value);
        break;
      case "open":
        this.rows.set(event.row, { ...event, openedAt: event.at, closedAt: Infinity, chunks: [] });
        break;
      case "close":
        if (row) row.closedAt = event.at;
        break;
      case "coverage":
        row?.chunks.push({ journal: this, offset: event.offset, length: event.length });
        break;
      case "loop":
        if (row) row.loop = event.slot;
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

  read({ journal, offset, length }: ChunkPlace): CoverageChunk {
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

/** The test or hook that was running in a process above when a process or worker started. */
function starterOf(child: JournalRecord, ancestors: JournalRecord[]): JournalRow | undefined {
  const wasRunning = ({ openedAt, closedAt }: JournalRow): boolean =>
    openedAt <= child.startedAt && child.startedAt <= closedAt;
  return ancestors.map(({ rows }) => [...rows.values()].findLast(wasRunning)).find(Boolean);
}

/**
 * The journals that matter. A process that a test starts is part of that test, even if it runs tests of its own.
 * One that has nothing to do with any test, such as a build script, is left out.
 */
export function readJournals(folder: string): JournalRecord[] {
  const byId = new Map(
    readdirSync(folder)
      .filter((name) => name.endsWith(EVENTS_EXTENSION))
      .map((name) => basename(name, EVENTS_EXTENSION))
      .map((id) => [id, new JournalRecord(join(folder, id))]),
  );
  const journals = [...byId.values()].sort((a, b) => a.startedAt - b.startedAt);
  return journals.filter((journal) => {
    const ancestors = journal.ancestors.flatMap((id) => byId.get(id) ?? []);
    const starter = starterOf(journal, ancestors);
    if (starter) for (const row of journal.rows.values()) starter.chunks.push(...row.chunks.splice(0));
    // A helper inherits the variable by which node:test marks a test file, and so reports its own failure.
    const isHelper = journal.rows.size === 1 && ancestors.some(({ results }) => results.size > 0);
    if (starter || isHelper) journal.results.clear();
    return starter || journal.results.size > 0 || journal.scripts.length === 0;
  });
}
