import { type SpawnSyncOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants, homedir, setPriority } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../", import.meta.url));

/** Outside the project, for tools and files that are slow to make. */
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "faultlens");

/** Runs a program in the project's root, and throws if it fails. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    stdio: ["ignore", "inherit", "inherit"],
    ...options,
  });
  if (status !== 0) throw new Error(`${[program, ...args].join(" ")} failed`, { cause: error });
}

/** Like {@link run}, but the program gets only the processor time that others leave. */
export async function runInBackground(program: string, args: string[]): Promise<void> {
  const child = spawn(program, args, { cwd: root, stdio: ["ignore", "inherit", "inherit"] });
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const [status] = await once(child, "exit");
  if (status !== 0) throw new Error(`${[program, ...args].join(" ")} failed`);
}

/** Runs a script of an installed package, given by its path under node_modules. */
export function runTool(script: string, args: string[]): void {
  run(process.execPath, [join(root, "node_modules", script), ...args]);
}

/** What a program prints, or undefined if it is missing or fails. */
export function outputOf(program: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}
