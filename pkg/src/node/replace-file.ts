import { mkdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Readable } from "node:stream";

/** Writes a file so that an older one is replaced only by a complete new one. */
export async function replaceFile(path: string, content: string | Uint8Array | Readable): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe is written to, never replaced.
  if (existing && !existing.isFile()) return writeFile(path, content);

  const unfinished = `${path}.${process.pid}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(unfinished, content);
    await rename(unfinished, path);
  } finally {
    await rm(unfinished, { force: true });
  }
}
