/** Asks git about a folder. Callers use only commands that write nothing, not even the index. */
import { spawnSync } from "node:child_process";

/** What git prints, or undefined if it fails or is not installed. */
export function git(cwd: string, ...values: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", ["-c", "core.quotePath=false", ...values], {
    cwd,
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: ["ignore", "pipe", "ignore"],
  });
  return status === 0 ? stdout : undefined;
}

/** The same, for an answer of one line. */
export const gitLine = (cwd: string, ...values: string[]): string | undefined =>
  git(cwd, ...values)?.replace(/\n$/, "");

/** The paths that `git ls-files` lists with these options, relative to `cwd`. */
export const gitFiles = (cwd: string, ...values: string[]): string[] | undefined =>
  git(cwd, "ls-files", "-z", ...values)
    ?.split("\0")
    .filter(Boolean);

/** The folder's path within its repository: empty at the top, and undefined outside one. */
export const folderInRepository = (cwd: string): string | undefined =>
  gitLine(cwd, "rev-parse", "--show-prefix")?.replace(/\/$/, "");
