// Node.js ignores the NODE_OPTIONS of an --env-file if that variable is already set, as the recorder has set it.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { PRELOADS_VARIABLE } from "../settings.ts";

/** The last file that has any wins. */
function optionsInEnvFiles(flags: string[]): string | undefined {
  return flags
    .flatMap((flag, index) => {
      const match = /^--env-file(?:-if-exists)?(?:=(.*))?$/.exec(flag);
      return (match && (match[1] ?? flags[index + 1])) ?? [];
    })
    .filter((file) => existsSync(file))
    .map((file) => (parseEnv(readFileSync(file, "utf8")) as NodeJS.Dict<string>).NODE_OPTIONS)
    .findLast(Boolean);
}

/** Options apply only as Node.js starts, so the program is started again with both. Then this does not return. */
export function restartWithEnvFileOptions(): void {
  const { env, execArgv, execPath, argv } = process;
  // Options that the user has set would have hidden the file's anyway, and a forked process can't pass its channel on.
  if (env.NODE_OPTIONS !== env[PRELOADS_VARIABLE] || process.send) return;
  const options = optionsInEnvFiles(execArgv);
  if (!options) return;
  const { status, signal } = spawnSync(execPath, [...execArgv, ...argv.slice(1)], {
    stdio: "inherit",
    env: { ...env, NODE_OPTIONS: `${env.NODE_OPTIONS} ${options}` },
  });
  if (signal) process.kill(process.pid, signal);
  process.exit(status ?? 1);
}

/** These tools also leave a variable alone if it is set. The recorder is put back as they start their command. */
export function makeWayForEnvTools(): void {
  const { env, argv } = process;
  const isEnvTool = /[\\/](dotenvx?(\.js)?|dotenv-cli[\\/]cli\.js)$/.test(argv[1] ?? "");
  if (isEnvTool && env.NODE_OPTIONS === env[PRELOADS_VARIABLE]) delete env.NODE_OPTIONS;
}
