// Charges whatever runs to one row at a time, and writes rows to the journal.
import { IDLE_ROW } from "../protocol.ts";
import type { Journal } from "./host.ts";
import { Row } from "./row.ts";
import { ShadowStack } from "./shadow-stack.ts";

export interface CounterBlock {
  counters: Float64Array;
  base: number;
}

export class Ledger {
  readonly idle = new Row(IDLE_ROW);
  readonly stack = new ShadowStack(this.idle, (row) => this.noteLeak(row));
  current = this.idle;
  readonly #blocks = new Map<string, CounterBlock>();
  readonly #leaked = new WeakSet<Row>();
  #slots = 0;

  constructor(readonly journal: Journal) {}

  /** A file keeps its counters however often it is loaded. */
  countersOf(key: string, size: number): CounterBlock {
    let block = this.#blocks.get(key);
    if (!block) {
      block = { counters: new Float64Array(size), base: this.#slots };
      this.#blocks.set(key, block);
      this.#slots += size;
      this.journal.write({ type: "script", key, base: block.base });
    }
    return block;
  }

  chargeTo(row: Row): void {
    if (row !== this.current) this.#switchTo(row);
  }

  /** Returns whether anything had run. */
  save(row: Row): boolean {
    if (row === this.current) this.#switchTo(row);
    const chunk = row.take(this.stack.parentOf);
    if (!chunk) return false;
    const nodes = this.stack.takeNewNodes();
    if (nodes.length > 0) this.journal.write({ type: "tree", nodes });
    this.journal.writeCoverage(row.id, chunk);
    return true;
  }

  noteLeak(row: Row): void {
    if (row.endedTest === undefined || this.#leaked.has(row)) return;
    this.#leaked.add(row);
    this.journal.write({ type: "problem", problem: "leaked-work", subject: row.endedTest });
  }

  #switchTo(row: Row): void {
    const { counts } = this.current;
    for (const { counters, base } of this.#blocks.values()) {
      for (let i = 0; i < counters.length; i++) {
        const count = counters[i];
        if (!count) continue;
        counts.set(base + i, (counts.get(base + i) ?? 0) + count);
        counters[i] = 0;
      }
    }
    this.current = row;
    this.stack.chargeTo(row);
  }
}
