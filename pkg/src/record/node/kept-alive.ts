// Most runners wait for whatever the tests left open, and faultlens would never get to answer.
import { setTimeout } from "node:timers";
import type { Recorder } from "../runtime/recorder.ts";

/** How long the process may stay after its run, for the last writes and for sockets to close. */
const LINGER_MS = 2000;

/** Call once the runner's own command has finished and set its exit status. */
export function endIfKeptAlive(recorder: Recorder): void {
  const end = (): void => {
    // The standard streams are listed too, but keep nothing alive.
    const resources = process.getActiveResourcesInfo().filter((kind) => !/^(TTY|Pipe)Wrap$/.test(kind));
    for (const kind of resources.length > 0 ? resources : ["PipeWrap"]) recorder.note("kept-alive", kind);
    process.exit();
  };
  setTimeout(end, LINGER_MS).unref();
}
