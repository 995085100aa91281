// Cleans up if faultlens is killed, which it learns from the end of its input. The entry of a bundle.
import { killProcesses, putFilesBack, removeScratch } from "./clean-up.ts";

/** A killed process may finish the write that it was making. */
const SETTLE_MS = 100;
const [scratch = "", root = ""] = process.argv.slice(2);

process.stdin.resume().on("end", () => {
  killProcesses(scratch);
  setTimeout(() => {
    putFilesBack(scratch, root);
    removeScratch(scratch);
  }, SETTLE_MS);
});
