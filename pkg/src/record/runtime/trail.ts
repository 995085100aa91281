// The order in which one row ran its code, as stretches, and when errors were made along the way.
import type { Order } from "../protocol.ts";

export const MAX_STRETCHES = 64;
const MAX_STRETCHES_AFTER_FAILURE = 16;
/** After this many stretches or slots, no more stretches begin, so that millions of calls cost no more. */
const ENOUGH = { stretches: 2_000, slots: 250_000 };
/** At this many slots, everything so far becomes one stretch. */
const MAX_SLOTS = 1_000_000;
const MAX_ERRORS = 64;

const merged = (stretches: number[][]): number[] => [...new Set(stretches.flat())];

/** Keeps the latest stretches apart, and merges the rest into the first. */
function atMost(limit: number, stretches: number[][]): number[][] {
  const first = Math.max(stretches.length - limit, 0) + 1;
  if (stretches.length === 0) return [];
  return [merged(stretches.slice(0, first)), ...stretches.slice(first).map((stretch) => merged([stretch]))];
}

export class Trail {
  /** A slot can be listed again in a stretch after an error, or after another row has run. */
  #stretches: number[][] = [];
  #isOpen = false;
  #slots = 0;
  /** With each, how many stretches there were, and how many slots in the last. */
  #errors: { error: unknown; stretches: number; slots: number }[] = [];
  /** Whether entering recorded code should still begin a stretch. */
  followsEntries = true;

  extend(slots: number[]): void {
    if (slots.length === 0) return;
    const open = this.#isOpen ? this.#stretches.at(-1) : undefined;
    if (open) for (const slot of slots) open.push(slot);
    else this.#stretches.push(slots);
    this.#isOpen = true;
    this.#slots += slots.length;
    if (this.#stretches.length > ENOUGH.stretches || this.#slots > ENOUGH.slots) this.followsEntries = false;
    if (this.#slots > MAX_SLOTS) {
      this.#stretches = [merged(this.#stretches)];
      this.#slots = 0;
      this.#errors = [];
    }
  }

  endStretch(): void {
    this.#isOpen = false;
  }

  /** Only the first sighting of an error says when it was made. */
  noteError(error: unknown): void {
    if (this.#errors.some((seen) => seen.error === error)) return;
    const stretches = this.#stretches.length;
    if (this.#errors.push({ error, stretches, slots: this.#stretches.at(-1)?.length ?? 0 }) > MAX_ERRORS)
      this.#errors.shift();
  }

  /** Some runners report a copy of the error, so `isLike` is asked if the error itself was not seen. */
  orderUpTo(failure: unknown, isLike: (error: unknown) => boolean): Order {
    const seen =
      this.#errors.find(({ error }) => error === failure) ??
      this.#errors.findLast(({ error }) => isLike(error));
    const earlier = this.#stretches.slice(0, seen?.stretches);
    const later = this.#stretches.slice(earlier.length);
    const split = seen && earlier.pop();
    if (split) {
      earlier.push(split.slice(0, seen.slots));
      if (split.length > seen.slots) later.unshift(split.slice(seen.slots));
    }
    const after = atMost(MAX_STRETCHES_AFTER_FAILURE, later);
    const before = atMost(MAX_STRETCHES - after.length, earlier);
    return { stretches: [...before, ...after], failedAfter: seen && before.length };
  }
}
