// Saves coverage before the thread's end, since a thread that is killed gets no last word.
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { setInterval } from "node:timers";
import { MessagePort } from "node:worker_threads";
import { intercept } from "../runtime/intercept.ts";
import { CHECKPOINT_MS, type Runtime } from "../runtime/runtime.ts";
import { type FileJournal, now } from "./journal.ts";

/** Calls back before this thread tells another anything, and says whether that one is a client of its server. */
function beforeEachMessage(act: (toClient: boolean) => void): void {
  const net = createRequire(__filename)("node:net") as typeof import("node:net");
  const before = (proceed: () => unknown, _values: unknown, sender: object): unknown => {
    act(!!(sender as Socket & { server?: object }).server);
    return proceed();
  };
  // Standard streams are sockets too, when they are pipes.
  for (const method of ["write", "end"] as const) intercept(net.Socket.prototype, method, before);
  intercept(MessagePort.prototype, "postMessage", before);
  if (process.send) intercept(process, "send", before);
}

/**
 * A test that waits for ever is saved as it waits. A thread that runs no tests may be a server or a worker that
 * they use, and is killed at any moment: it saves before each message, so all that a test has seen is kept.
 */
export function keepCheckpoints(runtime: Runtime, journal: FileJournal): void {
  let isTesting = false;
  journal.whenTestsBegin(() => {
    isTesting = true;
    setInterval(() => runtime.checkpoint(), CHECKPOINT_MS).unref();
  });
  journal.whenFirst("script", () => {
    if (isTesting) return;
    beforeEachMessage((toClient) => {
      if (!isTesting && runtime.checkpoint()) journal.write({ type: "message", at: now(), toClient });
    });
  });
}
