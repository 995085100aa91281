// Ends a runner that has finished but would never exit, since faultlens would never get to answer.
import { clearTimeout, setInterval, setTimeout } from "node:timers";
import { intercept } from "../runtime/intercept.ts";
import type { Recorder } from "../runtime/recorder.ts";

const LOOK_EVERY_MS = 2000;
/** How many looks a failed run gets to end what may or may not end by itself. */
const PATIENCE = 15;

/** Only a client could make these do anything, and the tests are over. */
const SERVER = /^TCPServerWrap$/;
/** These may lead to the end, as an interval that clears itself does. Anything else, such as a child process, will. */
const OPEN_ENDED = /^(TCPServerWrap|TCPSocketWrap|UDPWrap|FSEventWrap|StatWatcher|Timeout)$/;

/** The private fields are those of lib/internal/timers.js, in Node.js 11 to 26. */
type Timer = NodeJS.Timeout & { _repeat: number | null; _destroyed: boolean };

/** Node.js lists neither which timers repeat, nor those that keep nothing alive and yet may fire. */
function watchTimers(): () => Timer[] {
  let timers = new Set<Timer>();
  let pruneAt = 1000;
  const live = (): Timer[] => [...timers].filter((timer) => !timer._destroyed);
  const note = <T>(timer: T): T => {
    if (timers.add(timer as Timer).size < pruneAt) return timer;
    timers = new Set(live());
    pruneAt += timers.size;
    return timer;
  };
  const sample = setTimeout(() => undefined);
  clearTimeout(sample);
  intercept(Object.getPrototypeOf(sample) as Timer, "unref", (proceed) => note(proceed()));
  intercept(globalThis, "setInterval", (proceed) => note(proceed()));
  return live;
}

/** Call before the tests load, and call the result once the runner's command has finished. */
export function prepareToEnd(recorder: Recorder): () => void {
  const liveTimers = watchTimers();
  let looks = 0;
  const look = (): void => {
    // The standard streams are listed too, but keep nothing alive.
    const resources = process.getActiveResourcesInfo().filter((kind) => !/^(TTY|Pipe)Wrap$/.test(kind));
    const timers = liveTimers();
    const intervals = timers.filter((timer) => timer._repeat && timer.hasRef());
    const isTimeoutPending = resources.filter((kind) => kind === "Timeout").length > intervals.length;
    const isStuck =
      resources.length > 0 &&
      resources.every((kind) => SERVER.test(kind)) &&
      timers.every((it) => it._repeat);
    const hasFailedForGood =
      ++looks >= PATIENCE &&
      recorder.hasFailure() &&
      !isTimeoutPending &&
      resources.every((it) => OPEN_ENDED.test(it));
    if (!isStuck && !hasFailedForGood) return;
    for (const kind of resources.length > 0 ? resources : ["PipeWrap"]) recorder.note("kept-alive", kind);
    process.exit();
  };
  return () => void setInterval(look, LOOK_EVERY_MS).unref();
}
