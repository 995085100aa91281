/** Keeps each bug's run in the cache, so that measuring and fitting run no test. */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { cliPath } from "../support/cli.ts";
import type { Bug } from "./manifest.ts";
import { corpusFolder, replay } from "./replay.ts";

export const storedRun = (bug: Bug): string => corpusFolder("runs", `${bug.name}.json.gz`);
export const storedDiff = (bug: Bug): string => corpusFolder("runs", `${bug.name}.diff`);

export function recordBug(bug: Bug): void {
  const cwd = replay(bug.suite, bug);
  mkdirSync(corpusFolder("runs"), { recursive: true });
  writeFileSync(storedDiff(bug), execFileSync("git", ["diff", "-U0", "base"], { cwd, maxBuffer: 1 << 30 }));
  const command = [cliPath, "record", "--out", storedRun(bug), "--", ...bug.suite.test];
  const { stderr } = spawnSync(process.execPath, command, { cwd, encoding: "utf8", maxBuffer: 1 << 30 });
  if (!existsSync(storedRun(bug))) throw new Error(`${bug.name} was not recorded:\n${stderr.slice(-2000)}`);
}
