import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";

/** Compressing each small piece by itself would cost a trip to the thread pool. */
function* batched(pieces: Iterable<string>): Iterable<string> {
  let batch = "";
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < 1 << 18) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

/** Writes beside the file and renames, so that an older file is replaced only by a whole new one. */
export async function writeRunFile(path: string, text: Iterable<string>): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    const encoder = path.endsWith(".gz") ? createGzip({ level: 4 }) : new PassThrough();
    await pipeline(batched(text), encoder, createWriteStream(draft));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
