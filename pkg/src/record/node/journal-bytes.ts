// The bytes of a journal. crate/src/journal describes the format, and reads it.
import { plainJson } from "../plain-json.ts";
import type { CoverageChunk, JournalEvent } from "../protocol.ts";

/** Seven bits to a byte, for any integer that a double holds exactly. */
const MOST_VARINT_BYTES = 8;
const MOST_UTF8_BYTES = 3;

/** A buffer that grows, and is used again once it is taken. */
class Bytes {
  #buffer = Buffer.allocUnsafeSlow(1 << 12);
  #length = 0;

  text(text: string): void {
    this.#reserve(text.length * MOST_UTF8_BYTES);
    this.#length += this.#buffer.write(text, this.#length);
  }

  bytes(bytes: Uint8Array): void {
    this.#reserve(bytes.length);
    this.#buffer.set(bytes, this.#length);
    this.#length += bytes.length;
  }

  /** The length, then each item. */
  list(items: ArrayLike<number>): void {
    this.#reserve((items.length + 1) * MOST_VARINT_BYTES);
    const buffer = this.#buffer;
    let at = this.#length;
    for (let index = -1; index < items.length; index++) {
      let value = index < 0 ? items.length : (items[index] as number);
      // A shift would cut the value to 32 bits.
      for (; value > 0x7fffffff; value = (value - (value & 0x7f)) / 0x80) buffer[at++] = value | 0x80;
      for (value |= 0; value > 0x7f; value >>= 7) buffer[at++] = value | 0x80;
      buffer[at++] = value;
    }
    this.#length = at;
  }

  /** The result is valid until the next addition. */
  take(): Uint8Array {
    const taken = this.#buffer.subarray(0, this.#length);
    this.#length = 0;
    return taken;
  }

  #reserve(more: number): void {
    if (this.#length + more <= this.#buffer.length) return;
    const larger = Buffer.allocUnsafeSlow(2 * (this.#length + more));
    larger.set(this.#buffer);
    this.#buffer = larger;
  }
}

export class JournalBytes {
  readonly #journal = new Bytes();
  readonly #chunk = new Bytes();

  addEvent(event: JournalEvent): void {
    this.#journal.text(`${plainJson(event)}\n`);
  }

  addCoverage(row: number, { counts, keys, traces }: CoverageChunk): void {
    for (const list of [counts, keys, traces?.stacks, traces?.callSets, traces?.truncated])
      this.#chunk.list(list ?? []);
    const chunk = this.#chunk.take();
    this.#journal.text(`{"type":"coverage","row":${row},"bytes":${chunk.length}}\n`);
    this.#journal.bytes(chunk);
  }

  /** All that was added since the last time. It is valid until the next addition. */
  take(): Uint8Array {
    return this.#journal.take();
  }
}
