// Numbers the keys that tables are looked up by, so that each is written once for all rows.
import type { LookedUpKey } from "../protocol.ts";

/** Past these, a lookup counts as reading its whole table. No table has that many entries, or such a key. */
const MAX_KEYS = 10_000;
const MAX_KEY_LENGTH = 500;

export class LookupKeys {
  readonly #bySlot = new Map<number, Map<unknown, number>>();
  #new: LookedUpKey[] = [];
  #count = 0;

  numberOf(slot: number, key: unknown): number {
    let numbers = this.#bySlot.get(slot);
    if (!numbers) this.#bySlot.set(slot, (numbers = new Map()));
    const known = numbers.get(key);
    if (known !== undefined) return known;
    const isPlain = typeof key === "number" || (typeof key === "string" && key.length <= MAX_KEY_LENGTH);
    if (key !== null && (!isPlain || numbers.size >= MAX_KEYS)) return this.numberOf(slot, null);
    this.#new[this.#new.length] = [slot, key === null ? key : `${key}`];
    const number = this.#count++;
    numbers.set(key, number);
    return number;
  }

  /** Those that were numbered since the last time. */
  takeNew(): LookedUpKey[] {
    const keys = this.#new;
    this.#new = [];
    return keys;
  }
}
