/** Ends the experiments, wherever they are. What they have found so far stands. */
export class Interrupted extends Error {}

/** Whether a step may go on. */
export type Allowance = () => boolean;

/** Milliseconds since some fixed moment. */
export type Clock = () => number;

const LOOK_EVERY_MS = 50;

export class Budget {
  /** Aborts when the time is up, or when the user stops it. */
  readonly signal: AbortSignal;
  readonly #start: number;
  readonly #timer: NodeJS.Timeout;

  constructor(
    readonly ms: number,
    cancel?: AbortSignal,
    private readonly now: Clock = () => performance.now(),
  ) {
    const timeUp = new AbortController();
    this.#start = now();
    this.#timer = setInterval(() => this.leftMs <= 0 && timeUp.abort(), LOOK_EVERY_MS);
    this.signal = cancel ? AbortSignal.any([timeUp.signal, cancel]) : timeUp.signal;
  }

  get spentMs(): number {
    return this.now() - this.#start;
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
    clearInterval(this.#timer);
  }
}
