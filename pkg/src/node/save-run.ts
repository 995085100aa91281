import type { Run } from "../api/index.ts";
import { replaceFile } from "./replace-file.ts";

export const DEFAULT_RUN_FILE = "faultlens-run.json.gz";

/** Writes a run file, gzipped if its name ends in .gz. */
export const saveRun = (run: Run, path: string, contents?: Parameters<Run["exportRun"]>[1]): Promise<void> =>
  replaceFile(path, (write) => run.writeRun(write, path.endsWith(".gz") ? "run" : "run-json", contents));
