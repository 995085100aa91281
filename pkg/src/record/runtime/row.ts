// What has run on behalf of one test, one hook, or none.
import type { CoverageChunk, TableKey } from "../protocol.ts";
import type { Traces } from "./traces.ts";
import { Trail } from "./trail.ts";

/** A lookup that uses more keys than this in one test counts as reading its whole table. */
const MAX_KEYS = 256;

type UsedKey = TableKey | number;

export class Row {
  readonly counts = new Map<number, number>();
  traces?: Traces;
  /** Kept for as long as the row's test may still fail. */
  trail? = new Trail();
  /** Set once a test has ended, so that whatever it still does is known to have leaked. */
  endedTest?: string;
  #keys?: Map<number, Set<UsedKey>>;

  constructor(public id: number) {}

  addKey(lookup: number, key: UsedKey): void {
    let keys = (this.#keys ??= new Map()).get(lookup) as Set<UsedKey> | undefined;
    if (!keys) this.#keys.set(lookup, (keys = new Set()));
    keys.add(keys.size < MAX_KEYS ? key : null);
  }

  /** Empties the row of all but its traces. Returns nothing if nothing ran. */
  takeCounts(): CoverageChunk | undefined {
    if (this.counts.size === 0) return undefined;
    const counts: number[] = [];
    this.counts.forEach((count, slot) => counts.push(slot, count));
    const keys =
      this.#keys &&
      Array.from(this.#keys, ([slot, used]) => ({
        slot,
        keys: Array.from(used, (key) => (key === null ? key : `${key}`)),
      }));
    this.counts.clear();
    this.#keys = undefined;
    return { counts, lookups: keys };
  }

  /** Empties the row. Returns nothing if nothing ran. */
  take(parentOf: (frame: number) => number): CoverageChunk | undefined {
    const [counts, traces] = [this.takeCounts(), this.traces?.toChunk(parentOf)];
    this.traces = undefined;
    return traces ? { counts: [], ...counts, traces } : counts;
  }
}
