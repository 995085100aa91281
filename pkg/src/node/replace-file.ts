import { closeSync, openSync, writeFileSync } from "node:fs";
import { mkdir, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";

/** Makes a file's content, piece by piece. */
type Producer = (write: (piece: Uint8Array) => void) => void;
type Content = string | Uint8Array | Producer;

function writeTo(path: string, content: Content): void {
  const descriptor = openSync(path, "w");
  try {
    if (typeof content === "function") content((piece) => writeFileSync(descriptor, piece));
    else writeFileSync(descriptor, content);
  } finally {
    closeSync(descriptor);
  }
}

/** Writes a file so that an older one is replaced only by a complete new one. */
export async function replaceFile(path: string, content: Content): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  // A device or a pipe is written to, never replaced.
  if (existing && !existing.isFile()) return writeTo(path, content);

  const unfinished = `${path}.${process.pid}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  try {
    writeTo(unfinished, content);
    await rename(unfinished, path);
  } finally {
    await rm(unfinished, { force: true });
  }
}
