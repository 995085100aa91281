import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { root } from "../../pkg/scripts/shell.ts";

export { root };
export const cliPath = join(root, "pkg/dist/cli.js");

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs the built command line. */
export function faultlens(args: string[], options: SpawnSyncOptions = {}): Finished {
  return spawnSync(process.execPath, [cliPath, ...args], {
    maxBuffer: 1 << 30,
    ...options,
    encoding: "utf8",
  });
}

/** A new folder holding `files`, removed when the process ends. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "faultlens-test-"));
  scratchFolders.push(folder);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

const scratchFolders: string[] = [];
process.on("exit", () =>
  scratchFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true })),
);
