const ABSENT = -1;
/** Allocating a typed array costs more than filling a small one. */
const GROWTH = 4;

/** Numbers distinct triples of 32-bit integers from 0. It runs on every call, so a look-up allocates nothing. */
export class TripleTable {
  size = 0;
  #triples: Int32Array;
  #buckets: Int32Array;

  /** It has room for `expected` triples before it must grow. */
  constructor(expected = 8) {
    const capacity = 2 << (31 - Math.clz32(expected | 1));
    this.#triples = new Int32Array(3 * capacity);
    this.#buckets = new Int32Array(2 * capacity).fill(ABSENT);
  }

  /** The triple's number, or -1. */
  find(a: number, b: number, c: number): number {
    return this.#buckets[this.#bucketOf(a, b, c)] ?? ABSENT;
  }

  intern(a: number, b: number, c: number): number {
    if (this.size * 3 === this.#triples.length) this.#grow();
    const bucket = this.#bucketOf(a, b, c);
    const found = this.#buckets[bucket] as number;
    if (found !== ABSENT) return found;
    const at = this.size * 3;
    this.#triples[at] = a;
    this.#triples[at + 1] = b;
    this.#triples[at + 2] = c;
    this.#buckets[bucket] = this.size;
    return this.size++;
  }

  part(triple: number, position: 0 | 1 | 2): number {
    return this.#triples[triple * 3 + position] ?? ABSENT;
  }

  #bucketOf(a: number, b: number, c: number, buckets = this.#buckets): number {
    const triples = this.#triples;
    const mask = buckets.length - 1;
    const hash = Math.imul(a, 0x9e3779b1) ^ Math.imul(b, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35);
    for (let bucket = (hash ^ (hash >>> 15)) & mask; ; bucket = (bucket + 1) & mask) {
      const at = (buckets[bucket] ?? ABSENT) * 3;
      if (at < 0 || (triples[at] === a && triples[at + 1] === b && triples[at + 2] === c)) return bucket;
    }
  }

  /** Swaps in the larger arrays last, since a stack overflow can interrupt any call. */
  #grow(): void {
    const triples = new Int32Array(this.#triples.length * GROWTH);
    triples.set(this.#triples);
    const buckets = new Int32Array(this.#buckets.length * GROWTH).fill(ABSENT);
    for (let triple = 0; triple < this.size; triple++) {
      buckets[this.#bucketOf(this.part(triple, 0), this.part(triple, 1), this.part(triple, 2), buckets)] =
        triple;
    }
    this.#triples = triples;
    this.#buckets = buckets;
  }
}
