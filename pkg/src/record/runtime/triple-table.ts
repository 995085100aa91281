const ABSENT = -1;

/** Numbers distinct triples of 32-bit integers from 0. It runs on every call, so a look-up allocates nothing. */
export class TripleTable {
  size = 0;
  #triples = new Int32Array(3 * 16);
  #buckets = new Int32Array(32).fill(ABSENT);

  /** The triple's number, or -1. */
  find(a: number, b: number, c: number): number {
    return this.#buckets[this.#bucketOf(a, b, c)] ?? ABSENT;
  }

  intern(a: number, b: number, c: number): number {
    const found = this.find(a, b, c);
    if (found !== ABSENT) return found;
    if (this.size * 3 === this.#triples.length) this.#grow();
    const at = this.size * 3;
    this.#triples[at] = a;
    this.#triples[at + 1] = b;
    this.#triples[at + 2] = c;
    this.#buckets[this.#bucketOf(a, b, c)] = this.size;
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
    const triples = new Int32Array(this.#triples.length * 2);
    triples.set(this.#triples);
    const buckets = new Int32Array(this.#buckets.length * 2).fill(ABSENT);
    for (let triple = 0; triple < this.size; triple++) {
      buckets[this.#bucketOf(this.part(triple, 0), this.part(triple, 1), this.part(triple, 2), buckets)] =
        triple;
    }
    this.#triples = triples;
    this.#buckets = buckets;
  }
}
