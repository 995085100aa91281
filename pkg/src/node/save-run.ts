import type { Run } from "../api/index.ts";
import { replaceFile } from "./replace-file.ts";

/** Writes a run file, gzipped if its name ends in .gz. */
export const saveRun = (run: Run, path: string): Promise<void> =>
  replaceFile(path, run.exportRun(path.endsWith(".gz") ? "run" : "run-json").bytes);
