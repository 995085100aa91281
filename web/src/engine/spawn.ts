import { type Remote, wrap } from "comlink";
import { engineProgram } from "./assets.ts";
import type { Failure } from "./failure.ts";
import type { EngineWorker } from "./worker.ts";

export interface SpawnedEngine {
  engine: Remote<EngineWorker>;
  /** Ends the worker and frees its memory. Calls that are under way never settle. */
  terminate(): void;
}

const NOT_STARTED: Failure = {
  code: "engine-not-started",
  message:
    "The engine could not start. This page's Content-Security-Policy must allow `worker-src blob:` and `script-src 'wasm-unsafe-eval'`.",
};

/** A fresh worker with the engine ready. */
export async function spawnEngine(): Promise<SpawnedEngine> {
  let url = "";
  try {
    const program = await engineProgram();
    const worker = new Worker((url = URL.createObjectURL(program.script)));
    const engine = wrap<EngineWorker>(worker);
    await Promise.race([engine.start(program), new Promise((_, reject) => (worker.onerror = reject))]);
    return { engine, terminate: () => worker.terminate() };
  } catch (cause) {
    throw Object.assign(new Error(NOT_STARTED.message, { cause }), NOT_STARTED);
  } finally {
    URL.revokeObjectURL(url);
  }
}
