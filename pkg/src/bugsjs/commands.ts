/** Runs the commands that the dataset lists for a bug. */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { print, printNote, printable } from "../cli/output.ts";
import type { Row } from "./dataset.ts";

export interface Workplace {
  folder: string;
  /** The bug's row in the table of commands. */
  commands: Row;
  /** Whether to install the project's dependencies if they are missing. */
  install: boolean;
}

/** Runs the test command, then the coverage command. Gives the status of the first that failed. */
export function runTests(place: Workplace): number {
  return prepared(place, () => {
    const [tests, coverage] = ["Test command", "Coverage command"].map((name) =>
      shell(place, place.commands[name]),
    );
    return tests || coverage || 0;
  });
}

/** Runs the test command under `faultlens record`, and gives its status. */
export function recordTests(place: Workplace, runFile: string): number {
  const command = place.commands["Test command"] ?? "";
  const record = ["record", "--out", resolve(runFile), "--"];
  // The dataset's commands are written for a POSIX shell, globs included.
  const args = [process.argv[1] ?? "", ...record, "sh", "-c", command];
  return prepared(place, () =>
    run(place, `faultlens ${record.join(" ")} ${command}`, process.execPath, args),
  );
}

function prepared(place: Workplace, work: () => number): number {
  const { "Node version": version, "Pre-command": before, "Post-command": after } = place.commands;
  if (version && parseInt(version) !== parseInt(process.versions.node)) {
    printNote(
      "warning [node-version]",
      `The benchmark ran this bug on Node ${version}; this is ${process.versions.node}.`,
    );
  }
  const setUp = shell(place, place.install && lacksDependencies(place.folder) ? "npm install" : undefined);
  if (setUp !== 0) return setUp;
  const status = shell(place, before) || work();
  shell(place, after);
  return status;
}

function lacksDependencies(folder: string): boolean {
  const manifest = join(folder, "package.json");
  if (!existsSync(manifest) || existsSync(join(folder, "node_modules"))) return false;
  return /"(devD|d)ependencies"/.test(readFileSync(manifest, "utf8"));
}

function shell(place: Workplace, command: string | undefined): number {
  return command === undefined ? 0 : run(place, command, "sh", ["-c", command]);
}

function run({ folder }: Workplace, shown: string, program: string, args: string[]): number {
  print(`$ ${printable(shown)}\n`);
  const PATH = resolve(folder, "node_modules/.bin") + delimiter + process.env.PATH;
  const { status, error } = spawnSync(program, args, {
    cwd: folder,
    env: { ...process.env, PATH },
    stdio: "inherit",
  });
  if (error) throw error;
  return status ?? 1;
}
