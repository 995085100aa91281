/** Asks git about a folder. Callers use only commands that write nothing, not even the index. */
import { spawnSync } from "node:child_process";

/** Git gives these to its hooks. They hold only at the top of the working tree, and a hook may have left that. */
const HOOK_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

/** Without those variables, unless they are the only way to find the repository. */
function environmentIn(cwd: string): NodeJS.ProcessEnv {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.includes(name)),
  );
  const needsThem =
    process.env.GIT_DIR && spawnSync("git", ["rev-parse", "--show-toplevel"], { cwd, env }).status !== 0;
  return needsThem ? process.env : env;
}

/** What git prints, or undefined if it fails or is not installed. */
export function git(cwd: string, ...values: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", ["-c", "core.quotePath=false", ...values], {
    cwd,
    env: environmentIn(cwd),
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

/** A project that lies in an ignored folder of some repository is not part of it, and so has no ignored files. */
export const isIgnored = (cwd: string, path: string): boolean =>
  git(cwd, "check-ignore", "--", path) !== undefined && git(cwd, "check-ignore", ".") === undefined;
