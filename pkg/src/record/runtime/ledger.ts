// Charges whatever runs to one row at a time, and writes rows to the journal.
import { type CoverageChunk, IDLE_ROW } from "../protocol.ts";
import { type CounterBlock, Counters } from "./counters.ts";
import { HiddenErrors } from "./hidden-errors.ts";
import type { Host, Journal } from "./host.ts";
import { LookupKeys } from "./lookup-keys.ts";
import { Row } from "./row.ts";
import { ShadowStack } from "./shadow-stack.ts";

/** How long a loop runs before its row is saved, in microseconds. */
const LOOP_INTERVAL = 200_000;
const ENTRIES_PER_LOOK = 256;

export class Ledger {
  readonly journal: Journal;
  readonly counters = new Counters();
  readonly idle = new Row(IDLE_ROW);
  readonly stack = new ShadowStack(this.idle, (row) => this.noteLeak(row, [row, this.current]));
  current = this.idle;
  readonly #keys = new LookupKeys();
  readonly #blocks = new Map<string, CounterBlock>();
  /** For each row that has leaked work, the last row that the work ran in. */
  readonly #leaks = new WeakMap<Row, Row | undefined>();
  #entries = 0;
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
      this.journal.write({ type: "script", key });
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
    if (row === this.current) this.#collect();
    return this.#write(row, { ...row.takeCounts(), traces: this.stack.takeTraces(row) });
  }

  /** For a row that is still running, whose traces are not complete yet. */
  saveCounts(row: Row): void {
    if (row === this.current) this.#collect();
    this.#write(row, row.takeCounts());
  }

  noteKey(slot: number, key: unknown): void {
    (this.current.keys ??= new Set()).add(this.#keys.numberOf(slot, key));
  }

  /** Recorded code is being entered from outside. */
  beginStretch(): void {
    // The caller may be an endless loop in a test or a dependency, which has no probe of its own.
    if (++this.#entries % ENTRIES_PER_LOOK === 0) this.#saveIfDue();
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

  /** The code has been handed an error, or nothing has caught one. */
  noteHidden(error: unknown, unhandled = false): void {
    if (this.current.trail) (this.current.hidden ??= new HiddenErrors()).note(error, unhandled);
  }

  /**
   * A loop is running. It may never end, and then its process is killed, so its row is saved now and then.
   * A loop is `lasting` if it began before the last save, which tells an endless loop from those inside it.
   */
  noteLoop(slot: number, lasting: boolean): void {
    const loops = this.#loops;
    if (loops && lasting) loops.lasting = slot;
    else if (loops?.lasting === slot) loops.lasting = undefined;
    this.#saveIfDue();
  }

  /** Work of a test that has ended ran later on. It matters only if one of the `affected` rows fails. */
  noteLeak(row: Row, affected: Row[]): void {
    if (row.endedTest === undefined || this.#leaks.get(row) === affected.at(-1)) return;
    this.#leaks.set(row, affected.at(-1));
    this.journal.write({ type: "leak", test: row.endedTest, affected: affected.map(({ id }) => id) });
  }

  #saveIfDue(): void {
    const now = this.host.now();
    const { since, lasting } = (this.#loops ??= { since: now });
    if (now - since < LOOP_INTERVAL) return;
    this.#loops = { since: now };
    this.saveCounts(this.current);
    if (lasting !== undefined) this.journal.write({ type: "loop", row: this.current.id, slot: lasting });
  }

  #collect(): void {
    this.updateTrail();
    this.counters.moveTotalsTo(this.current.counts);
  }

  #write(row: Row, chunk: CoverageChunk): boolean {
    if (chunk.counts.length === 0 && chunk.keys.length === 0 && !chunk.traces) return false;
    const [keys, nodes] = [this.#keys.takeNew(), this.stack.takeNewNodes()];
    if (keys.length > 0) this.journal.write({ type: "keys", keys });
    if (nodes.length > 0) this.journal.write({ type: "tree", nodes });
    this.journal.writeCoverage(row.id, chunk);
    return true;
  }
}
