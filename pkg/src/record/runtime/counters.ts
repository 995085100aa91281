// How often each probe has run. Counters in use are listed, so that reading them costs what ran, not what is loaded.

/** The counters of one script. A probe's slot is `base` plus its index. */
export class CounterBlock {
  /** What probes add to. Whoever finds a zero here must call `Counters.touch`. */
  readonly recent: Int32Array;
  /** What has been moved out of `recent` while the same row was charged. */
  readonly totals: Float64Array;
  /** For probes that must remember something between two runs. It is cleared with the totals. */
  readonly scratch: Int32Array;

  constructor(
    readonly base: number,
    size: number,
  ) {
    this.recent = new Int32Array(size);
    this.totals = new Float64Array(size);
    this.scratch = new Int32Array(size);
  }
}

export class Counters {
  readonly #blockOf: CounterBlock[] = [];
  #touched: number[] = [];
  #totalled: number[] = [];

  allocate(size: number): CounterBlock {
    const block = new CounterBlock(this.#blockOf.length, size);
    for (let index = 0; index < size; index++) this.#blockOf.push(block);
    return block;
  }

  touch(slot: number): void {
    const touched = this.#touched;
    // Not `push`, which the code under test may have replaced.
    touched[touched.length] = slot;
  }

  /** The slots that ran since the last time, in the order of their first runs. */
  takeTouched(): number[] {
    const touched = this.#touched;
    const totalled = this.#totalled;
    for (let i = 0; i < touched.length; i++) {
      const slot = touched[i] as number;
      const { base, recent, totals } = this.#blockOf[slot] as CounterBlock;
      const total = totals[slot - base] as number;
      if (total === 0) totalled[totalled.length] = slot;
      totals[slot - base] = total + ((recent[slot - base] as number) >>> 0);
      recent[slot - base] = 0;
    }
    this.#touched = [];
    return touched;
  }

  /** Appends each slot and its total to `counts`, and starts them again. */
  moveTotalsTo(counts: number[]): void {
    for (const slot of this.#totalled) {
      const { base, totals, scratch } = this.#blockOf[slot] as CounterBlock;
      const total = totals[slot - base] as number;
      counts[counts.length] = slot;
      // While all its items are small integers, V8 keeps an array compact.
      counts[counts.length] = total === (total | 0) ? total | 0 : total;
      totals[slot - base] = scratch[slot - base] = 0;
    }
    this.#totalled = [];
  }
}
