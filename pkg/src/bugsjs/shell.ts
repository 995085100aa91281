/** Runs programs in a bug's clone. */
import { spawnSync } from "node:child_process";
import { writeSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { FaultlensError } from "../api/error.ts";
import { print, printable } from "../cli/output.ts";

export interface Shell {
  folder: string;
  /** Whether npm may run the install scripts of packages. */
  scripts: boolean;
  /** Seconds after which a program is ended. */
  timeout: number;
  /** A file descriptor that takes all output in place of the terminal. */
  log?: number;
}

/** Prints the command, runs it and gives its exit status. */
export function run(shell: Shell, [program = "", ...args]: string[], shown?: string): number {
  const { folder, scripts, timeout, log } = shell;
  const line = `$ ${printable(shown ?? [program, ...args].join(" "))}\n`;
  if (log === undefined) print(line);
  else writeSync(log, line);
  const { status, error } = spawnSync(program, args, {
    cwd: folder,
    timeout: timeout * 1000,
    env: {
      ...process.env,
      PATH: resolve(folder, "node_modules/.bin") + delimiter + process.env.PATH,
      // As variables, these also apply to an `npm install` in the dataset's commands.
      npm_config_ignore_scripts: `${!scripts}`,
      // The npm of the benchmark's time did not refuse conflicting peer dependencies.
      npm_config_legacy_peer_deps: "true",
      npm_config_audit: "false",
      npm_config_fund: "false",
    },
    stdio: log === undefined ? "inherit" : ["ignore", log, log],
  });
  if (error && "code" in error && error.code === "ETIMEDOUT") {
    throw new FaultlensError(`A command was ended after ${timeout} s. --timeout allows more.`, {
      code: "timed-out",
    });
  }
  if (error) throw error;
  return status ?? 1;
}

/** The dataset's commands are written for a POSIX shell, globs included. */
export function runScript(shell: Shell, script: string | undefined): number {
  return script === undefined ? 0 : run(shell, ["sh", "-c", script], script);
}
