/** The working tree against a commit, as a diff with no context. */
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { git, gitFiles } from "./git.ts";
import { isOwnOutput } from "./own-output.ts";

/** An untracked file that is any larger is not something that a person wrote. */
const LARGEST_NEW_FILE = 4 << 20;
const NOT_INSTALLED = ":(exclude,glob)**/node_modules/**";

/** Git could not compare, as with a damaged index or a partial clone that is offline. */
export class DiffFailed extends Error {}

/** Git quotes a path with these characters much as JSON does. */
const quoted = (path: string): string => (/["\\\t\n\r]/.test(path) ? JSON.stringify(path) : path);

/** Git would diff an untracked file only once it was added to the index. */
function newFileDiff(file: string, path: string): string {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0 || stats.size > LARGEST_NEW_FILE) return "";
  const content = readFileSync(file);
  if (content.includes(0) || isOwnOutput(path, content)) return "";
  const lines = content.toString().replace(/\n$/, "").split("\n");
  return [
    `diff --git ${quoted(`a/${path}`)} ${quoted(`b/${path}`)}`,
    "new file mode 100644",
    "--- /dev/null",
    `+++ ${quoted(`b/${path}`)}`,
    `@@ -0,0 +1,${lines.length} @@`,
    ...lines.map((line) => `+${line}`),
    "",
  ].join("\n");
}

/** `up` leads from the project to the folder that `pathspecs` start in, and is put before each path. */
function diffFrom(root: string, up: string, commit: string, pathspecs: string[]): string {
  const cwd = join(root, up);
  const paths = ["--", ...pathspecs];
  const style = [
    "--unified=0",
    "--find-renames",
    "--relative",
    `--src-prefix=a/${up}`,
    `--dst-prefix=b/${up}`,
  ];
  // Unlike `git diff`, this neither refreshes the index nor follows the user's settings for display.
  const tracked = git(cwd, "diff-index", "--patch", "--ignore-submodules", ...style, commit, ...paths);
  if (tracked === undefined) throw new DiffFailed();
  const untracked = gitFiles(cwd, "--others", "--exclude-standard", ...paths) ?? [];
  return tracked + untracked.map((path) => newFileDiff(join(cwd, path), up + path)).join("");
}

const isOutside = (path: string): boolean => path.startsWith("../");

/** All that differs in the project's folder, untracked files too. Paths are relative to that folder. */
export function projectDiff(root: string, commit: string, leftOut: string[]): string {
  const exclusions = leftOut.filter((path) => !isOutside(path)).map((path) => `:(exclude,literal)${path}`);
  return diffFrom(root, "", commit, [".", NOT_INSTALLED, ...exclusions]);
}

/** What differs in those of `paths` that lie outside the project's folder, such as a workspace's other packages. */
export function outsideDiff(root: string, commit: string, paths: string[]): string {
  const upOf = (path: string): string => /^(\.\.\/)*/.exec(path)?.[0] ?? "";
  const outside = paths.filter(isOutside);
  return [...new Set(outside.map(upOf))]
    .filter((up) => git(join(root, up), "cat-file", "-e", commit) !== undefined)
    .map((up) => {
      const reached = outside.filter((path) => upOf(path) === up);
      return diffFrom(
        root,
        up,
        commit,
        reached.map((path) => `:(literal)${path.slice(up.length)}`),
      );
    })
    .join("");
}
