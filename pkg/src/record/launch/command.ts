// Runs the test command with its output going straight to the terminal.
import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import spawn from "cross-spawn";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface Exit {
  /** As a shell reports it. */
  status: number;
  /** Whether faultlens itself was told to stop. */
  cancelled: boolean;
}

/** Rejects if the command can't be started. */
export async function runCommand([program = "", ...values]: string[], env: NodeJS.ProcessEnv): Promise<Exit> {
  // Without a terminal to read from, runners that would watch for changes run once.
  const input = isatty(0) ? "ignore" : "inherit";
  const child = spawn(program, values, { env, stdio: [input, "inherit", "inherit"] });
  let cancelled = false;
  const forward = (signal: NodeJS.Signals): void => {
    // A test stuck in a loop never gets to handle a signal, so a second one kills.
    child.kill(cancelled ? "SIGKILL" : signal);
    cancelled = true;
  };
  for (const signal of SIGNALS) process.on(signal, forward);
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return { status: code ?? 128 + constants.signals[signal], cancelled };
  } finally {
    for (const signal of SIGNALS) process.off(signal, forward);
  }
}
