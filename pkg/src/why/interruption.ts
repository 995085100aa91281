const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `task` with a signal that Ctrl-C aborts, in place of ending the process. */
export async function untilInterrupted<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const interruption = new AbortController();
  const abort = (): void => interruption.abort();
  for (const name of INTERRUPTS) process.on(name, abort);
  try {
    return await task(interruption.signal);
  } finally {
    for (const name of INTERRUPTS) process.off(name, abort);
  }
}
