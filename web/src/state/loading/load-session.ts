import { proxy } from "comlink";
import { spawnEngine } from "../../engine/spawn.ts";
import { type Entries, inputsOf } from "../../files/entries.ts";
import { Session } from "../session.ts";

/** Loads in a fresh worker, which is discarded if that fails or is cancelled. */
export async function loadSession(
  entries: Entries,
  progress: (fraction: number) => void,
  signal: AbortSignal,
): Promise<Session> {
  const { engine, terminate } = await spawnEngine();
  const loading = async (): Promise<Session> => {
    const run = await engine.load(inputsOf(entries), proxy(progress));
    return new Session(entries, run, await run.contents(), terminate);
  };
  try {
    signal.throwIfAborted();
    const cancelled = new Promise<never>((_, reject) =>
      signal.addEventListener("abort", () => reject(signal.reason)),
    );
    return await Promise.race([loading(), cancelled]);
  } catch (error) {
    terminate();
    throw error;
  }
}
