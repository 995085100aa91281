import { createWriteStream } from "node:fs";
import { mkdir, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

/** Writes a file so that an older one is replaced only by a complete new one. */
export async function replaceFile(path: string, content: string | Uint8Array | Readable): Promise<void> {
  // Under Yarn's Plug'n'Play, `writeFile` takes no stream.
  const write = (to: string): Promise<void> =>
    pipeline(content instanceof Readable ? content : [content], createWriteStream(to));
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe is written to, never replaced.
  if (existing && !existing.isFile()) return write(path);

  const unfinished = `${path}.${process.pid}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await write(unfinished);
    await rename(unfinished, path);
  } finally {
    await rm(unfinished, { force: true });
  }
}
