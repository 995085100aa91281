// Runs first in every Node.js process and worker under experiment. The entry of a bundle.
import { syncBuiltinESMExports } from "node:module";
import vm from "node:vm";
import { isMainThread, parentPort } from "node:worker_threads";
import { intercept } from "../../record/runtime/intercept.ts";
import { AGENT_GLOBAL, type AgentSettings, RUNNER_VARIABLE, SETTINGS_VARIABLE } from "../protocol.ts";
import { guardFiles } from "./guards/files.ts";
import { guardNetwork } from "./guards/network.ts";
import { guardProcesses } from "./guards/processes.ts";
import { serveOverlay } from "./overlay.ts";
import { LIVE_RUNNERS } from "./runners/index.ts";
import { serve } from "./serve.ts";
import { Session } from "./session.ts";

/** Makes the agent reachable from this realm and from those that runners create. It is not enumerable, so it is no leak. */
function expose({ switchboard, calls }: Session): void {
  const value = {
    isOn: (id: number) => switchboard.isOn(id),
    step: () => switchboard.step(),
    pass: (result: unknown) => result,
    calls,
  };
  const exposeTo = <Realm extends object>(realm: Realm): Realm =>
    Object.defineProperty(realm, AGENT_GLOBAL, { value, configurable: true, writable: true });
  exposeTo(globalThis);
  intercept(vm, "createContext", (proceed) => exposeTo(proceed()));
}

function install(settings: AgentSettings): void {
  const session = new Session(settings);
  expose(session);
  serveOverlay(session);
  for (const guard of [guardFiles, guardProcesses, guardNetwork]) guard(session);
  const isLoaderThread = !isMainThread && !parentPort;
  const runner = LIVE_RUNNERS.find(({ name }) => name === process.env[RUNNER_VARIABLE]);
  if (!isLoaderThread) runner?.takeOver(session, (driver) => serve(session, driver, !runner.reloads));
  syncBuiltinESMExports();
}

const settings = process.env[SETTINGS_VARIABLE];
if (settings && !(AGENT_GLOBAL in globalThis)) install(JSON.parse(settings) as AgentSettings);
