import { type Remote, wrap } from "comlink";
import { packedEngine, workerScript } from "./assets.ts";
import type { Failure } from "./failure.ts";
import type { EngineWorker, Program } from "./worker.ts";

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

let program: Promise<Program> | undefined;

/** Compiled once, for every worker of every viewer on the page. Unpacking it would stall this thread. */
export function engineProgram(): Promise<Program> {
  if (program) return program;
  const script = workerScript();
  return (program = inNewWorker(script, async ({ engine, terminate }) => {
    const module = await engine.compile(packedEngine()).finally(terminate);
    return { module, script };
  }));
}

/** A fresh worker with the engine ready. */
export async function spawnEngine(): Promise<SpawnedEngine> {
  const compiled = await engineProgram();
  return inNewWorker(compiled.script, (spawned) => spawned.engine.start(compiled).then(() => spawned));
}

async function inNewWorker<T>(script: Blob, start: (spawned: SpawnedEngine) => Promise<T>): Promise<T> {
  const url = URL.createObjectURL(script);
  try {
    const worker = new Worker(url);
    const started = start({ engine: wrap<EngineWorker>(worker), terminate: () => worker.terminate() });
    return await Promise.race([started, new Promise<never>((_, reject) => (worker.onerror = reject))]);
  } catch (cause) {
    throw Object.assign(new Error(NOT_STARTED.message, { cause }), NOT_STARTED);
  } finally {
    URL.revokeObjectURL(url);
  }
}
