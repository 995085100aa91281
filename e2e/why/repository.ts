/** Throw-away git repositories. */
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { scratchFolder } from "../support/cli.ts";

export type Files = Record<string, string | Uint8Array>;

const SETTINGS = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"];

export function git(cwd: string, ...values: string[]): string {
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  return execFileSync("git", [...settings, ...values], { cwd, encoding: "utf8", stdio: "pipe" });
}

export function write(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

export function commit(folder: string, files: Files = {}): void {
  write(folder, files);
  git(folder, "add", "--all");
  git(folder, "commit", "--message", "Work");
}

/** Makes a folder a repository with one commit on main. */
export function repository(folder: string): string {
  git(folder, "init", "--initial-branch=main");
  commit(folder, { ".gitignore": "node_modules\nran.txt\n" });
  return folder;
}

export function shallowClone(origin: string, depth: number): string {
  const clone = scratchFolder();
  git(clone, "clone", `--depth=${depth}`, pathToFileURL(origin).href, ".");
  return clone;
}
