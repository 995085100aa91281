// Undoes what processes under experiment have left behind, by the traces that they noted.
import { spawnSync } from "node:child_process";
import { cpSync, lstatSync, rmSync } from "node:fs";
import { ProcessTree, windowsKillCommand } from "../../record/launch/process-tree.ts";
import { isWithin } from "../agent/paths.ts";
import { JsonLines } from "../json-lines.ts";
import { scratchPaths, type Trace } from "../protocol.ts";

const FOR_GOOD = { recursive: true, force: true, maxRetries: 5 };

const tracesIn = (scratch: string): readonly Trace[] =>
  new JsonLines<Trace>(scratchPaths(scratch).traces).all();

export function killProcesses(scratch: string): void {
  for (const trace of tracesIn(scratch)) {
    if (trace.type !== "process") continue;
    try {
      if (ProcessTree.needsOwnGroup) process.kill(-trace.pid, "SIGKILL");
      else spawnSync(...windowsKillCommand(trace.pid), { stdio: "ignore" });
    } catch {
      // It has ended by itself.
    }
  }
}

/** Leaves the project's files as they were. Files outside it may be other programs' too, and stay. */
export function putFilesBack(scratch: string, root: string): void {
  for (const trace of tracesIn(scratch).toReversed()) {
    if (trace.type === "process" || !isWithin(root, trace.path)) continue;
    // A file is overwritten rather than replaced, so that it is never missing.
    const isFile =
      trace.type === "altered" &&
      [trace.path, trace.backup].every((path) => lstatSync(path, { throwIfNoEntry: false })?.isFile());
    if (!isFile) rmSync(trace.path, FOR_GOOD);
    if (trace.type === "altered")
      cpSync(trace.backup, trace.path, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  }
  rmSync(scratchPaths(scratch).traces, FOR_GOOD);
}

export function removeScratch(scratch: string): void {
  rmSync(scratch, FOR_GOOD);
}
