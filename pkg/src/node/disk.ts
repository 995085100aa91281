import { closeSync, openSync, readFileSync, readSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, normalize, sep } from "node:path";
import { decodeFile } from "../../generated/engine.js";
import { FaultlensError } from "../api/error.ts";
import type { InputFile } from "../api/load.ts";
import { startEngine } from "./engine.ts";

/** A file that is still on disk, or one in memory. Both can be sent to another thread. */
export type ListedFile = { path: string; order?: number } & ({ size: number } | { data: Uint8Array });

/** The engine ignores all that is in these, so one placeholder saves listing thousands of files. */
const NEVER_READ = ["node_modules", ".git"];

/** The file at `path`, or all the files under it. */
export function listFiles(path: string): ListedFile[] {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return filesUnder(normalize(path), new Set());
    // A pipe has no size and can be read only once.
    return [stats.isFile() ? { path, size: stats.size } : { path, data: readFileSync(path) }];
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

function unreadable(path: string, cause: unknown): FaultlensError {
  const { code, message } = cause as NodeJS.ErrnoException;
  const reason = code === "ENOENT" ? "there is no such file or folder" : message;
  return new FaultlensError(`${path} cannot be read: ${reason}.`, { code: "unreadable", cause });
}

/** A text file in UTF-8, or in the UTF-16 that PowerShell's `>` writes. */
export function readText(path: string): string {
  startEngine();
  try {
    return decodeFile(readFileSync(path));
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

function filesUnder(folder: string, visited: Set<string>): ListedFile[] {
  const real = realpathSync(folder);
  if (visited.has(real)) return [];
  visited.add(real);
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      return NEVER_READ.includes(name) ? [{ path: join(path, "*"), size: 0 }] : filesUnder(path, visited);
    }
    return stats?.isFile() ? [{ path, size: stats.size }] : [];
  });
}

/** Reads listed files for the engine. It keeps one open at a time, since a folder may hold thousands. */
export class Disk {
  #open: { path: string; descriptor: number } | undefined;

  inputs(files: ListedFile[]): InputFile[] {
    return files.map((file) => ({
      path: file.path.replaceAll(sep, "/"),
      order: file.order,
      data: "data" in file ? file.data : { size: file.size, read: this.#read.bind(this, file.path) },
    }));
  }

  close(): void {
    if (this.#open) closeSync(this.#open.descriptor);
    this.#open = undefined;
  }

  #read(path: string, buffer: Uint8Array, offset: number): number {
    if (this.#open?.path !== path) {
      this.close();
      this.#open = { path, descriptor: openSync(path, "r") };
    }
    return readSync(this.#open.descriptor, buffer, 0, buffer.length, offset);
  }
}
