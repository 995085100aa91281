// Spares a call that was made before, from the same stack, all work but a few comparisons.
import type { CounterBlock } from "./counters.ts";

const ENTRIES = 4096;
/** In place of a receiver, it sends the next call the slow way. */
const UNMATCHED = {};

/**
 * A node of the stack tree, doubled. It is one more while the call has called nothing, unless that stack is
 * known as a deepest one already.
 */
export type Top = number;

export interface FastCalls {
  /** Returns what `exit` needs. */
  enter(index: number, receiver: unknown): Top;
  exit(below: Top): void;
}

export interface SlowCalls {
  enter(index: number, receiver: unknown): Top;
  /** Called after a call that may be a new deepest one, or is the outermost, has left the stack. */
  exited(top: Top, below: Top): void;
}

/** Entries to be dealt with later, each listed once. */
class EntryList {
  readonly #entries = new Int32Array(ENTRIES);
  readonly #isListed = new Uint8Array(ENTRIES);
  size = 0;

  add(entry: number): void {
    if (this.#isListed[entry]) return;
    this.#isListed[entry] = 1;
    this.#entries[this.size++] = entry;
  }

  take(): number {
    const entry = this.#entries[--this.size] as number;
    this.#isListed[entry] = 0;
    return entry;
  }
}

/** Each entry is a call: the top before it, its callee, its last receiver, and the top after it. */
export class CallCache {
  /** The top of the stack is its one item. */
  readonly stack = new Int32Array(1);
  readonly #belows = new Int32Array(ENTRIES);
  readonly #callees = new Int32Array(ENTRIES).fill(-1);
  readonly #receivers = new Array<unknown>(ENTRIES).fill(UNMATCHED);
  readonly #tops = new Int32Array(ENTRIES);
  readonly #used = new EntryList();
  readonly #holdingObjects = new EntryList();

  probesOf({ base, recent }: CounterBlock, { enter, exited }: SlowCalls): FastCalls {
    return fastCalls(
      this.stack,
      this.#belows,
      this.#callees,
      this.#receivers,
      this.#tops,
      recent,
      base,
      enter,
      exited,
    );
  }

  /** The top after a call, if the call is cached with any receiver. */
  topAfter(below: Top, callee: number): Top | undefined {
    const entry = entryOf(below, callee);
    return this.#belows[entry] === below && this.#callees[entry] === callee ? this.#tops[entry] : undefined;
  }

  hasReceiver(below: Top, callee: number, receiver: unknown): boolean {
    return this.#receivers[entryOf(below, callee)] === receiver;
  }

  /** An outermost call always goes the slow way, since it may begin a stretch. */
  set(below: Top, callee: number, top: Top, receiver: unknown, isObject: boolean): void {
    const entry = entryOf(below, callee);
    this.#used.add(entry);
    if (isObject && below >= 0) this.#holdingObjects.add(entry);
    this.#belows[entry] = below;
    this.#callees[entry] = callee;
    this.#receivers[entry] = below < 0 ? UNMATCHED : receiver;
    this.#tops[entry] = top;
  }

  /** Later runs of a call need not say that they called nothing. */
  settle(below: Top, callee: number, top: Top): void {
    if (this.topAfter(below, callee) === top) this.#tops[entryOf(below, callee)] = top & ~1;
  }

  /** So that the cache keeps no object alive. */
  releaseReceivers(): void {
    while (this.#holdingObjects.size > 0) this.#receivers[this.#holdingObjects.take()] = UNMATCHED;
  }

  clear(): void {
    this.releaseReceivers();
    while (this.#used.size > 0) {
      const entry = this.#used.take();
      this.#callees[entry] = -1;
      // It may be a global object, and Jest makes one for each test file.
      this.#receivers[entry] = UNMATCHED;
    }
  }
}

const entryOf = (below: Top, callee: number): number => (below * 37 + callee) & (ENTRIES - 1);

/**
 * These run for every call of recorded code. V8 compiles closures over parameters into their callers, with the
 * arrays' addresses in place, but only while they are short. So `entryOf` is written out.
 */
function fastCalls(
  stack: Int32Array,
  belows: Int32Array,
  callees: Int32Array,
  receivers: unknown[],
  tops: Int32Array,
  counters: Int32Array,
  base: number,
  enterSlowly: SlowCalls["enter"],
  exited: SlowCalls["exited"],
): FastCalls {
  return {
    enter(index, receiver) {
      const below = (stack[0] as Top) & ~1;
      const callee = base + index;
      const entry = (below * 37 + callee) & 4095;
      const count = counters[index];
      if (!count || belows[entry] !== below || callees[entry] !== callee || receivers[entry] !== receiver)
        return enterSlowly(index, receiver);
      counters[index] = count + 1;
      stack[0] = tops[entry] as Top;
      return below;
    },
    exit(below) {
      const top = stack[0] as Top;
      stack[0] = below;
      if (top & 1 || below < 0) exited(top, below);
    },
  };
}
