import { Worker } from "node:worker_threads";
import type { Helper } from "../api/batches.ts";
import type { ListedFile } from "./disk.ts";

export interface HelperData {
  module: WebAssembly.Module;
  files: ListedFile[];
}

interface Waiting {
  resolve(reply: Uint8Array | null): void;
  reject(error: unknown): void;
}

/** Starts a reading thread. It replies once when it is ready, then once to each batch, in order. */
export function startHelper(workerData: HelperData): Helper {
  const worker = new Worker(new URL("./reading-thread.js", import.meta.url), { workerData, execArgv: [] });
  const waiting: Waiting[] = [];
  let failure: unknown;
  const nextReply = (): Promise<Uint8Array | null> =>
    new Promise((resolve, reject) => (failure ? reject(failure) : waiting.push({ resolve, reject })));

  worker.on("message", (reply: Uint8Array | null) => waiting.shift()?.resolve(reply));
  worker.on("error", (error) => {
    failure = error;
    for (const { reject } of waiting.splice(0)) reject(error);
  });
  return {
    ready: nextReply(),
    read(batch) {
      worker.postMessage(batch);
      return nextReply();
    },
    close: () => void worker.terminate(),
  };
}
