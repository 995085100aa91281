// Charges whatever runs to one row at a time, and writes rows to the journal.
import { type CoverageChunk, IDLE_ROW } from "../protocol.ts";
import { type CounterBlock, Counters } from "./counters.ts";
import type { Host, Journal } from "./host.ts";
import { Row } from "./row.ts";
import { ShadowStack } from "./shadow-stack.ts";

/** How long a loop runs before its row is saved, in microseconds. */
const LOOP_INTERVAL = 200_000;

export class Ledger {
  readonly journal: Journal;
  readonly counters = new Counters();
  readonly idle = new Row(IDLE_ROW);
  readonly stack = new ShadowStack(this.idle, (row) => this.noteLeak(row));
  current = this.idle;
  readonly #blocks = new Map<string, CounterBlock>();
  readonly #leaked = new WeakSet<Row>();
  /** Since when the current row has been in loops unsaved, and a loop that has lasted since it was last saved. */
  #loops?: { since: number; lasting?: number };

  constructor(private readonly host: Host) {
    this.journal = host.journal;
    this.idle.trail = undefined;
  }

  /** A script keeps its counters however often it is loaded. */
  countersOf(key: string, size: number): CounterBlock {
    let block = this.#blocks.get(key);
    if (!block) {
      this.#blocks.set(key, (block = this.counters.allocate(size)));
      this.journal.write({ type: "script", key, base: block.base });
    }
    return block;
  }

  chargeTo(row: Row): void {
    if (row === this.current) return;
    this.#collect();
    this.current = row;
    this.stack.chargeTo(row);
    this.#loops = undefined;
  }

  /** Returns whether anything had run. */
  save(row: Row): boolean {
    if (row === this.current) {
      this.#collect();
      this.stack.chargeTo(row);
    }
    const chunk = row.take(this.stack.parentOf);
    if (chunk) this.#write(row, chunk);
    return !!chunk;
  }

  /** For a row that is still running, whose traces are not complete yet. */
  saveCounts(row: Row): void {
    if (row === this.current) this.#collect();
    const chunk = row.takeCounts();
    if (chunk) this.#write(row, chunk);
  }

  /** Recorded code is being entered from outside. */
  beginStretch(): void {
    const { trail } = this.current;
    if (!trail?.followsEntries) return;
    this.updateTrail();
    trail.endStretch();
  }

  updateTrail(): void {
    const slots = this.counters.takeTouched();
    this.current.trail?.extend(slots);
  }

  /** An error has just been made or caught. It may turn out to be the one that fails the test. */
  noteError(error: unknown): void {
    this.updateTrail();
    this.current.trail?.noteError(error);
  }

  /**
   * A loop is running. It may never end, and then its process is killed, so its row is saved now and then.
   * A loop is `lasting` if it began before the last save, which tells an endless loop from those inside it.
   */
  noteLoop(slot: number, lasting: boolean): void {
    const now = this.host.now();
    const loops = (this.#loops ??= { since: now });
    if (lasting) loops.lasting = slot;
    if (now - loops.since < LOOP_INTERVAL) return;
    this.#loops = { since: now };
    const row = this.current;
    this.saveCounts(row);
    if (loops.lasting !== undefined) this.journal.write({ type: "loop", row: row.id, slot: loops.lasting });
  }

  noteLeak(row: Row): void {
    if (row.endedTest === undefined || this.#leaked.has(row)) return;
    this.#leaked.add(row);
    this.journal.write({ type: "problem", problem: "leaked-work", subject: row.endedTest });
  }

  #collect(): void {
    this.updateTrail();
    this.counters.moveTotalsTo(this.current.counts);
  }

  #write(row: Row, chunk: CoverageChunk): void {
    const nodes = chunk.traces ? this.stack.takeNewNodes() : [];
    if (nodes.length > 0) this.journal.write({ type: "tree", nodes });
    this.journal.writeCoverage(row.id, chunk);
  }
}
