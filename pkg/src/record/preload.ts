// Runs first in every Node.js process and worker that the test command starts. The entry of a bundle.
import { isMainThread, parentPort } from "node:worker_threads";
import { hookCommonJs } from "./hooks/commonjs.ts";
import { hookEsModules } from "./hooks/es-modules.ts";
import { Instrumenter } from "./hooks/instrumenter.ts";
import { nodeHost } from "./node/host.ts";
import { FileJournal } from "./node/journal.ts";
import { RUNTIME_GLOBAL } from "./probe-marks.ts";
import type { Session } from "./runners/session.ts";
import { watchJest } from "./runners/jest.ts";
import { watchMocha } from "./runners/mocha.ts";
import { watchNodeTest } from "./runners/node-test.ts";
import { watchVitest } from "./runners/vitest.ts";
import { Runtime } from "./runtime/runtime.ts";
import { ANCESTORS_VARIABLE, type Settings, SETTINGS_VARIABLE } from "./settings.ts";

function install(settings: Settings): void {
  const ancestors = process.env[ANCESTORS_VARIABLE]?.split(",").filter(Boolean) ?? [];
  const journal = new FileJournal(settings.journalFolder, ancestors);
  process.env[ANCESTORS_VARIABLE] = [...ancestors, journal.id].join();

  const instrumenter = new Instrumenter(settings, journal);
  const runtime = new Runtime(nodeHost(journal, (stack) => instrumenter.stackTraces.correct(stack)));
  const session: Session = {
    root: settings.root,
    recorder: runtime.recorder,
    instrumenter,
    exposeTo: (realm) => runtime.exposeTo(realm),
  };
  process.on("exit", () => runtime.saveAll());

  watchMocha(session);
  watchNodeTest(session);
  watchVitest(session);
  hookCommonJs(instrumenter, watchJest(session));
  hookEsModules(instrumenter, settings);
}

const settings = process.env[SETTINGS_VARIABLE];
const isLoaderThread = !isMainThread && !parentPort;
if (settings && !isLoaderThread && !(RUNTIME_GLOBAL in globalThis)) install(JSON.parse(settings) as Settings);
