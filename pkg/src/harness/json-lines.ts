// Files of one JSON value a line, which several processes add to.
import fs from "node:fs";
import { plainJson } from "../record/plain-json.ts";
import { withRealFs } from "../record/node/real-fs.ts";

// Taken before the guards or any test replace them.
const { appendFileSync, readFileSync, statSync } = fs;

export class JsonLines<Entry extends object> {
  #entries: Entry[] = [];
  #size = 0;

  constructor(private readonly path: string) {}

  add(entry: Entry): void {
    withRealFs(() => appendFileSync(this.path, `${plainJson(entry)}\n`));
  }

  /** A last line that is still being written, or whose writer was killed, is left out. */
  all(): readonly Entry[] {
    return withRealFs(() => {
      const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
      if (size !== this.#size) {
        const lines = size > 0 ? readFileSync(this.path, "utf8").split("\n").slice(0, -1) : [];
        this.#entries = lines.map((line) => JSON.parse(line) as Entry);
        this.#size = size;
      }
      return this.#entries;
    });
  }
}
