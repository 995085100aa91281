/** Unpacks a suite outside the project, and runs it with or without the recorder. */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliPath } from "../support/cli.ts";
import { cacheFolder } from "../support/data.ts";
import { type Suite, SUITES } from "./catalog.ts";

export interface PreparedSuite extends Suite {
  name: string;
  folder: string;
}

function unpack(suite: Suite, folder: string): void {
  const draft = `${folder}.tmp`;
  const run = (program: string, ...values: string[]): string =>
    execFileSync(program, values, { cwd: draft, encoding: "utf8" }).trim();
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true });
  run("tar", "--strip-components=1", "-xzf", run("npm", "pack", "--silent", suite.package));

  const manifest = JSON.parse(readFileSync(join(draft, "package.json"), "utf8")) as object;
  writeFileSync(join(draft, "package.json"), JSON.stringify({ ...manifest, devDependencies: {} }));
  run("npm", "install", "--ignore-scripts", "--no-audit", "--loglevel=error", ...suite.needs);
  for (const [path, text] of Object.entries(suite.extraFiles ?? {})) writeFileSync(join(draft, path), text);
  renameSync(draft, folder);
}

export function prepare(name: string): PreparedSuite {
  const suite = SUITES[name];
  if (!suite) throw new Error(`There is no suite "${name}". There are: ${Object.keys(SUITES).join(", ")}.`);
  const folder = join(cacheFolder(), "suites", suite.package);
  if (!existsSync(folder)) unpack(suite, folder);
  return { ...suite, name, folder };
}

export const plainCommand = (suite: Suite, files = suite.testFiles): string[] => [...suite.runner, ...files];

export function recorded(command: string[], out: string, ...flags: string[]): string[] {
  return [process.execPath, cliPath, "record", "--out", out, ...flags, "--", ...command];
}

/** Gives the exit status and what was printed. A command that takes too long is stopped with all its children. */
export function runIn(
  { folder }: PreparedSuite,
  command: string[],
  seconds = 900,
): { status: number; stdout: string } {
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 30 } as const;
  const { status, stdout } = spawnSync("timeout", ["--signal=KILL", String(seconds), ...command], options);
  return { status: status ?? TIMED_OUT, stdout };
}

export const TIMED_OUT = -1;
