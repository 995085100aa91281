// Ends the processes of experiments, and removes what they wrote.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ProcessTree, windowsKillCommand } from "../record/launch/process-tree.ts";
import { JsonLines } from "./json-lines.ts";
import { type Note, pathsIn } from "./protocol.ts";

export function killGroup(pid: number): void {
  try {
    if (ProcessTree.needsOwnGroup) process.kill(-pid, "SIGKILL");
    else spawnSync(...windowsKillCommand(pid), { stdio: "ignore" });
  } catch {
    // It has ended by itself.
  }
}

/** Takes the folder of one process, or the one that holds all of those. */
export function clearAway(folder: string): void {
  const inner = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+$/.test(name)) : [];
  for (const each of [folder, ...inner.map((name) => join(folder, name))]) {
    for (const note of new JsonLines<Note>(pathsIn(each).notes).all())
      if (note.type === "process") killGroup(note.pid);
  }
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  } catch {
    // A test may leave a folder that can't be written. That must not cost the answer.
  }
}
