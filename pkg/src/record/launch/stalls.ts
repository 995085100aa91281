// Notices when the tests stop getting anywhere, since a user who is left waiting can't tell that an answer is ready.
import { createReadStream } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { JOURNAL_EXTENSION } from "../protocol.ts";

export const STALL_SECONDS = 10;
const POLLS = 5;

/** Resolves once tests have begun and none has started for a while. Rejects when `signal` aborts. */
export async function untilStalled(
  journalFolder: string,
  signal: AbortSignal,
  seconds = STALL_SECONDS,
): Promise<void> {
  const bytesRead = new Map<string, number>();
  const hasNewTest = async (name: string): Promise<boolean> => {
    const start = bytesRead.get(name) ?? 0;
    const stream = createReadStream(join(journalFolder, name), { start });
    const events = await buffer(stream);
    bytesRead.set(name, start + stream.bytesRead);
    return events.includes('"type":"open"');
  };
  for (let quietPolls = -Infinity; quietPolls < POLLS; quietPolls++) {
    await sleep((seconds * 1000) / POLLS, undefined, { signal });
    for (const name of await readdir(journalFolder))
      if (name.endsWith(JOURNAL_EXTENSION) && (await hasNewTest(name))) quietPolls = -1;
  }
}
