// Runs the test command, and stops it with all that it has started when told to.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import spawn from "cross-spawn";
import { deferAnnotations, isGitHubActions } from "./annotations.ts";
import { ProcessTree } from "./process-tree.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
const INTERRUPTED = 128 + constants.signals.SIGINT;

export interface CommandOptions {
  cwd?: string;
  /** Where the command's output goes. With `stderr`, its stdout goes there too. */
  output?: "inherit" | "stderr" | "ignore";
  /** Kills the command at once. */
  signal?: AbortSignal;
}

export interface Exit {
  /** As a shell reports it. */
  status: number;
  /** Whether faultlens was told to stop, by a signal or by the caller. */
  cancelled: boolean;
}

async function supervise(child: ChildProcess, tree: ProcessTree, abort?: AbortSignal): Promise<Exit> {
  let stopping: Promise<void> | undefined;
  const stop = (signal: NodeJS.Signals): void => {
    if (stopping) tree.kill();
    else stopping = tree.stop(signal);
  };
  const kill = (): void => stop("SIGKILL");
  for (const signal of SIGNALS) process.on(signal, stop);
  abort?.addEventListener("abort", kill);
  if (abort?.aborted) kill();
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    await stopping;
    const status = code ?? 128 + constants.signals[signal];
    // Some runners exit with 0 when they are interrupted, though tests have yet to run.
    return stopping ? { status: status || INTERRUPTED, cancelled: true } : { status, cancelled: false };
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
    abort?.removeEventListener("abort", kill);
    tree.release();
  }
}

/** Rejects if the command can't be started. */
export async function runCommand(
  [program = "", ...values]: string[],
  env: NodeJS.ProcessEnv,
  { cwd, output = "inherit", signal }: CommandOptions,
): Promise<Exit> {
  // Without a terminal to read from, runners that would watch for changes run once.
  const input = output === "ignore" || isatty(0) ? "ignore" : "inherit";
  const defers = output === "stderr" && isGitHubActions();
  const sink = defers ? "pipe" : output === "stderr" ? 2 : output;
  const detached = ProcessTree.needsOwnGroup;
  const child = spawn(program, values, { cwd, env, detached, stdio: [input, sink, sink] });
  if (child.pid === undefined) throw (await once(child, "error"))[0];
  if (defers) deferAnnotations(child);
  return supervise(child, new ProcessTree(child.pid), signal);
}
