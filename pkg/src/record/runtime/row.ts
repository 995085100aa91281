// What has run on behalf of one test, one hook, or none.
import type { CoverageChunk } from "../protocol.ts";
import type { HiddenErrors } from "./hidden-errors.ts";
import type { Traces } from "./traces.ts";
import { Trail } from "./trail.ts";

export class Row {
  /** Slot and count, alternating. A slot is listed again each time that the row is charged again. */
  counts: number[] = [];
  traces?: Traces;
  /** Kept for as long as the row's test may still fail. */
  trail? = new Trail();
  hidden?: HiddenErrors;
  /** Set once a test has ended, so that whatever it still does is known to have leaked. */
  endedTest?: string;
  /** Numbers from `LookupKeys`. */
  keys?: Set<number>;

  constructor(public id: number) {}

  /** Empties the row of all but its traces. */
  takeCounts(): CoverageChunk {
    const chunk = { counts: this.counts, keys: this.keys ? [...this.keys] : [] };
    this.counts = [];
    this.keys = undefined;
    return chunk;
  }
}
