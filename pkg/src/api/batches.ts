import { type EngineInput, LoaderHandle } from "../../generated/engine.js";
import { guarded } from "./error.ts";

/** Another thread that reads batches of the same files, with a {@link batchReader}. */
export interface Helper {
  /** Settles when the thread can take work. */
  ready: Promise<unknown>;
  read(batch: number): Promise<Uint8Array | null>;
  close(): void;
}

export type StartHelper = () => Helper;

export interface BatchOptions {
  /** Called with the share of the input that has been read, from 0 to 1. */
  onProgress?: (fraction: number) => void;
  /** Stops the load. */
  signal?: AbortSignal;
  /** How to start further threads over the same files, and how many at most. */
  helpers?: { start: StartHelper; most: number };
}

/** Starting a thread costs about as much as reading this many batches. */
const BATCHES_PER_HELPER = 6;
/** With a second request waiting, a helper stays busy while this thread is in a batch of its own. */
const REQUESTS_IN_FLIGHT = 2;

/**
 * What a helper thread runs. It gives null for a batch that it cannot read: the loading thread then reads that
 * batch itself, so errors need not cross threads.
 */
export function batchReader(files: EngineInput[]): (batch: number) => Uint8Array | null {
  const loader = new LoaderHandle(files);
  return (batch) => {
    try {
      loader.readBatch(batch);
      return loader.take();
    } catch {
      return null;
    }
  };
}

/** Reads every batch once, here or in a helper: whoever is free takes the next. */
export async function readAllBatches(loader: LoaderHandle, options: BatchOptions): Promise<void> {
  const { helpers, onProgress, signal } = options;
  const count = loader.batchCount();
  let [next, done, stopped] = [0, 0, false];

  const accept = (batch: number, taken: Uint8Array | null): void => {
    guarded(() => (taken ? loader.merge(taken) : loader.readBatch(batch)));
    onProgress?.(++done / count);
  };
  const work = async (read: (batch: number) => Promise<Uint8Array | null>): Promise<void> => {
    while (next < count && !stopped) {
      const batch = next++;
      const taken = await read(batch);
      signal?.throwIfAborted();
      if (!stopped) accept(batch, taken);
    }
  };

  const helperCount = Math.min(helpers?.most ?? 0, Math.floor(count / BATCHES_PER_HELPER));
  const started = helpers ? Array.from({ length: helperCount }, helpers.start) : [];
  try {
    const own = work(() => nextTask().then(() => null));
    const shared = started.map(async (helper) => {
      // A helper that is late or fails to start leaves its share to the others.
      await Promise.race([helper.ready.catch(() => own), own]);
      const read = (batch: number): Promise<Uint8Array | null> => helper.read(batch).catch(() => null);
      await Promise.all(Array.from({ length: REQUESTS_IN_FLIGHT }, () => work(read)));
    });
    await Promise.all([own, ...shared]);
  } finally {
    stopped = true;
    for (const helper of started) helper.close();
  }
}

/** Yields to the event loop, without the minimum delay that browsers put on timers. */
function nextTask(): Promise<void> {
  const { setImmediate } = globalThis as { setImmediate?: (callback: () => void) => unknown };
  return new Promise((resolve) => {
    if (setImmediate) return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}
