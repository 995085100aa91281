/** A signal that comes with another, or when a time has passed. */
export class TimeLimit {
  readonly #controller = new AbortController();
  readonly #abort = (): void => this.#controller.abort();
  #timer?: NodeJS.Timeout;

  constructor(private readonly outer: AbortSignal) {
    outer.addEventListener("abort", this.#abort);
    if (outer.aborted) this.#abort();
  }

  set(ms: number | undefined): AbortSignal {
    clearTimeout(this.#timer);
    if (ms !== undefined) this.#timer = setTimeout(this.#abort, ms);
    return this.#controller.signal;
  }

  close(): void {
    clearTimeout(this.#timer);
    this.outer.removeEventListener("abort", this.#abort);
  }
}
