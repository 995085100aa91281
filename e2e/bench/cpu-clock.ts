/** A clock that other work on the machine does not move. Needs Linux. */
import { readFileSync, readdirSync } from "node:fs";

const LOOK_EVERY_MS = 40;
const MS_PER_TICK = 10;

function noteTree(pid: string, ticks: Map<string, number>): void {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ");
    ticks.set(pid, Number(fields[11]) + Number(fields[12]));
    const [thread] = readdirSync(`/proc/${pid}/task`);
    const children = readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8");
    for (const child of children.match(/\d+/g) ?? []) noteTree(child, ticks);
  } catch {
    // It has just ended, and keeps its last count.
  }
}

/** Milliseconds of CPU time, on all threads, of this process and all that it starts. Read it often, or short processes are missed. */
export function cpuClock(): () => number {
  const ticks = new Map<string, number>();
  let [lookedAt, ms] = [-Infinity, 0];
  return () => {
    if (performance.now() - lookedAt < LOOK_EVERY_MS) return ms;
    noteTree(String(process.pid), ticks);
    lookedAt = performance.now();
    return (ms = MS_PER_TICK * [...ticks.values()].reduce((sum, count) => sum + count, 0));
  };
}
