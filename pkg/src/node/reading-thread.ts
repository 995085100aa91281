import { parentPort, workerData } from "node:worker_threads";
import { batchReader } from "../api/batches.ts";
import { useEngine } from "../api/engine.ts";
import { Disk } from "./disk.ts";
import type { HelperData } from "./helper.ts";

const { module, files } = workerData as HelperData;
useEngine(module);
const read = batchReader(new Disk().inputs(files));

parentPort?.on("message", (batch: number) => {
  const taken = read(batch);
  parentPort?.postMessage(taken, taken ? [taken.buffer as ArrayBuffer] : []);
});
parentPort?.postMessage(null);
