// What the probes of one instrumented file call.
import type { Loads } from "./loads.ts";
import type { Row } from "./row.ts";
import type { PausableCall, ShadowStack } from "./shadow-stack.ts";

type Method = (...values: unknown[]) => unknown;
type Methods = Record<PropertyKey, Method | null | undefined>;

export interface FileContext {
  counters: Float64Array;
  /** The slot of the file's first counter among those of the whole thread. */
  base: number;
  stack: ShadowStack;
  loads: Loads;
  /** What `this` is in a sloppy function that is called without a receiver. */
  realm: unknown;
  /** Whether this realm has run the file before. */
  reloaded: boolean;
}

export class FileProbes {
  readonly counters: Float64Array;
  readonly #context: FileContext;
  readonly #stack: ShadowStack;
  readonly #base: number;
  #load?: Row;

  constructor(context: FileContext) {
    this.counters = context.counters;
    this.#context = context;
    this.#stack = context.stack;
    this.#base = context.base;
  }

  /** A test that loads a module afresh means to run it, so only the first load is kept apart. */
  loading(): void {
    if (!this.#context.reloaded) this.#load = this.#context.loads.begin();
  }

  loaded(): void {
    if (this.#load) this.#context.loads.end(this.#load);
  }

  push(slot: number): number {
    return this.#stack.push(this.#base + slot);
  }

  enter(slot: number, receiver: unknown): number {
    const below = this.push(slot);
    this.constructed(below, slot, receiver);
    return below;
  }

  constructed<T>(below: number, slot: number, receiver: T): T {
    const isObject = typeof receiver === "object" ? receiver !== null : typeof receiver === "function";
    const object = isObject && receiver !== this.#context.realm ? (receiver as object) : undefined;
    this.#stack.noteCall(below, this.#base + slot, object);
    return receiver;
  }

  exit(below: number): void {
    this.#stack.pop(below);
  }

  begin(slot: number, receiver: unknown, async: boolean, generator: boolean): PausableCall {
    return this.#stack.pausable(this.enter(slot, receiver), async, generator);
  }

  suspend<T>(call: PausableCall, value: T): T {
    this.#stack.suspend(call);
    return value;
  }

  resume<T>(call: PausableCall, value: T): T {
    this.#stack.resume(call);
    return value;
  }

  end(call: PausableCall): void {
    this.#stack.end(call);
  }

  /** `for await` and `yield*` pause after each call of the iterator, where no probe can be written. */
  iterate(call: PausableCall, async: boolean, iterable: Methods | null | undefined): unknown {
    const openAsync = async ? iterable?.[Symbol.asyncIterator] : undefined;
    const open = openAsync ?? iterable?.[Symbol.iterator];
    if (typeof open !== "function") return iterable;
    const stack = this.#stack;
    const iterator = open.call(iterable) as Methods;
    const pausing = (method: Method | null | undefined): Method | undefined => {
      if (!method) return undefined;
      return (...values) => {
        stack.resume(call);
        try {
          return method.apply(iterator, values);
        } finally {
          stack.suspend(call);
        }
      };
    };
    const standIn = {
      next: pausing(iterator.next),
      get throw(): Method | undefined {
        return pausing(iterator.throw);
      },
      get return(): Method | undefined {
        // Leaving the loop may pause even if there is nothing to call.
        stack.suspend(call);
        return pausing(iterator.return);
      },
    };
    return { [openAsync ? Symbol.asyncIterator : Symbol.iterator]: () => standIn };
  }
}
