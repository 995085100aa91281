/** Ends the experiments, wherever they are. What they have found so far stands. */
export class Interrupted extends Error {}

/** Whether a step may go on. */
export type Allowance = () => boolean;

export class Budget {
  /** Aborts when the time is up, or when the user stops it. */
  readonly signal: AbortSignal;
  readonly #start = performance.now();
  readonly #timer: NodeJS.Timeout;

  constructor(
    readonly ms: number,
    cancel?: AbortSignal,
  ) {
    const timeUp = new AbortController();
    this.#timer = setTimeout(() => timeUp.abort(), Math.min(ms, 2 ** 31 - 1));
    this.signal = cancel ? AbortSignal.any([timeUp.signal, cancel]) : timeUp.signal;
  }

  get spentMs(): number {
    return performance.now() - this.#start;
  }

  get leftMs(): number {
    return this.ms - this.spentMs;
  }

  /** A share of the time that is left now, after `keepMs` has been set aside for later steps. */
  share(fraction: number, keepMs = 0): Allowance {
    const end = this.spentMs + fraction * Math.max(this.leftMs - keepMs, this.leftMs / 3);
    return () => this.spentMs < end && !this.signal.aborted;
  }

  check(): void {
    if (this.signal.aborted || this.leftMs <= 0) throw new Interrupted();
  }

  close(): void {
    clearTimeout(this.#timer);
  }
}
