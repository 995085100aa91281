// Runs first in every Node.js process and worker under experiment. The entry of a bundle.
// If a guard can't be installed, this throws, and the process ends before any altered code has run.
import { syncBuiltinESMExports } from "node:module";
import vm from "node:vm";
import { isMainThread, parentPort } from "node:worker_threads";
import { intercept } from "../../record/runtime/intercept.ts";
import { RERUNNERS } from "../../runners/rerunners.ts";
import { AGENT_GLOBAL, type AgentSettings, RUNNER_VARIABLE, SETTINGS_VARIABLE } from "../protocol.ts";
import { guardFiles } from "./guards/files.ts";
import { Guard } from "./guards/guard.ts";
import { guardNativeCode } from "./guards/native-code.ts";
import { guardNetwork } from "./guards/network.ts";
import { guardProcesses } from "./guards/processes.ts";
import { Writes } from "./guards/writes.ts";
import { serveOverlay } from "./overlay.ts";
import { serve } from "./serve.ts";
import { Session } from "./session.ts";

/** Makes the agent reachable from this realm and from those that runners create. It is not enumerable, so it is no leak. */
function expose(session: Session): void {
  const { switchboard, calls, steps } = session;
  const value = {
    isOn: (id: number) => switchboard.isOn(id),
    step: () => switchboard.step(),
    pass: (result: unknown) => result,
    ran: (text: string) => session.noteServed(text),
    withVariable: (env: object, name: string, value?: string) =>
      new Proxy(env, { get: (_, key) => (key === name ? value : Reflect.get(env, key)) }),
    calls,
    steps,
  };
  const exposeTo = <Realm extends object>(realm: Realm): Realm =>
    Object.defineProperty(realm, AGENT_GLOBAL, { value, configurable: true, writable: true });
  exposeTo(globalThis);
  intercept(vm, "createContext", (proceed) => exposeTo(proceed()));
}

function install(settings: AgentSettings): void {
  const session = new Session(settings);
  if (isMainThread && process.ppid === settings.harnessPid)
    session.notes.add({ type: "process", pid: process.pid });
  const guard = new Guard(session);
  const writes = new Writes(guard);
  // Even with the user's own code, what compilers write must not outlive the overlay.
  const others = settings.isOwnCode ? [] : [guardProcesses, guardNetwork, guardNativeCode];
  for (const install of [guardFiles, ...others]) install(guard, writes);
  expose(session);
  serveOverlay(session);
  const isLoaderThread = !isMainThread && !parentPort;
  const { live } = RERUNNERS.find(({ name }) => name === process.env[RUNNER_VARIABLE]) ?? {};
  if (!isLoaderThread) live?.takeOver(session, (driver) => serve(session, driver, !live.waitsToLoad));
  syncBuiltinESMExports();
}

const settings = process.env[SETTINGS_VARIABLE];
if (settings && !(AGENT_GLOBAL in globalThis)) install(JSON.parse(settings) as AgentSettings);
