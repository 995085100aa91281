/** The change that the failing tests are held against: from git, or from a diff. */
import { relative, resolve, sep } from "node:path";
import type { Run, Warning } from "../api/index.ts";
import { readText } from "../node/disk.ts";
import { DiffFailed, outsideDiff, projectDiff } from "./diff.ts";
import { type Base, findBase } from "./since.ts";

export interface ChangeOptions {
  /** A git ref, or false for no change at all. */
  since?: string | false;
  /** The path of a diff. */
  change?: string;
}

export interface Change {
  diff?: string;
  base?: Base;
  /** Why there is no diff, if one was wanted. */
  warnings: Warning[];
}

export const pathIn = (root: string, path: string): string =>
  relative(root, resolve(path)).replaceAll(sep, "/");

export const recordedFiles = (run: Run): string[] => run.elements("file").flatMap(({ file }) => file ?? []);

/** `ownFiles` are faultlens's inputs and outputs, which are no part of the change. */
export function readChange(root: string, { since, change }: ChangeOptions, ownFiles: string[]): Change {
  if (change !== undefined) return { diff: readText(change), warnings: [] };
  if (since === false) return { warnings: [] };

  const leftOut = ownFiles.map((path) => pathIn(root, path)).filter(Boolean);
  const diffs = new Map<string, string>();
  const diffFrom = (commit: string): string => {
    const diff = diffs.get(commit) ?? projectDiff(root, commit, leftOut);
    diffs.set(commit, diff);
    return diff;
  };
  try {
    const base = findBase(root, since, (commit) => diffFrom(commit) !== "");
    return "commit" in base ? { diff: diffFrom(base.commit), base, warnings: [] } : noChange(base.reason);
  } catch (error) {
    if (!(error instanceof DiffFailed)) throw error;
    return noChange("git could not compare the files. Run `git diff` to see why.");
  }
}

const noChange = (reason: string): Change => ({
  warnings: [{ code: "no-change", message: `The answer can't use what you changed: ${reason}` }],
});

export function applyChange(run: Run, root: string, { diff, base }: Change): void {
  const outside = base ? outsideDiff(root, base.commit, recordedFiles(run)) : "";
  run.setChange(diff === undefined ? undefined : diff + outside, base?.name);
}
