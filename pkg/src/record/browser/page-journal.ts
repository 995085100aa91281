// A page's record, posted to its server as it happens so that it survives a hang.
import { plainJson } from "../plain-json.ts";
import type { CoverageChunk, JournalEvent } from "../protocol.ts";
import type { Journal } from "../runtime/host.ts";
import { type Entry, RECORDER_URL } from "./protocol.ts";

// Taken before any test can fake it.
const post = fetch.bind(globalThis);

export class PageJournal implements Journal {
  readonly #page = crypto.getRandomValues(new Uint32Array(2)).join("-");
  #reports = 0;
  #entries: Entry[] = [];
  #arrived: Promise<unknown> = Promise.resolve();

  write(event: JournalEvent): void {
    this.#entries.push(event);
    if (/^(result|loop|problem)$/.test(event.type)) void this.send();
  }

  writeCoverage(row: number, chunk: CoverageChunk): void {
    this.#entries.push({ type: "chunk", row, chunk });
  }

  /** Resolves once the server has all that was written. */
  send(): Promise<unknown> {
    if (this.#entries.length === 0) return this.#arrived;
    const body = plainJson({ page: this.#page, number: this.#reports++, entries: this.#entries.splice(0) });
    // The server sees for itself that a report is missing.
    const sent = post(RECORDER_URL, { method: "POST", body }).catch(() => undefined);
    return (this.#arrived = Promise.all([this.#arrived, sent]));
  }
}
