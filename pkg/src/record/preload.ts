// Runs first in every Node.js process and worker that the test command starts. The entry of a bundle.
import { isMainThread, parentPort } from "node:worker_threads";
import { hookCommonJs } from "./hooks/commonjs.ts";
import { hookEsModules } from "./hooks/es-modules.ts";
import { Instrumenter } from "./hooks/instrumenter.ts";
import type { Session } from "./runners/session.ts";
import { watchJest } from "./runners/jest.ts";
import { watchMocha } from "./runners/mocha.ts";
import { watchNodeTest } from "./runners/node-test.ts";
import { watchVitest } from "./runners/vitest.ts";
import { Journal } from "./runtime/journal.ts";
import { Ledger } from "./runtime/ledger.ts";
import { exposeRuntime } from "./runtime/realms.ts";
import { Recorder } from "./runtime/recorder.ts";
import { Timeline } from "./runtime/timeline.ts";
import { followTimers } from "./runtime/timers.ts";
import { ANCESTORS_VARIABLE, RUNTIME_GLOBAL, type Settings, SETTINGS_VARIABLE } from "./settings.ts";

function install(settings: Settings): void {
  const ancestors = process.env[ANCESTORS_VARIABLE]?.split(",").filter(Boolean) ?? [];
  const journal = new Journal(settings.journalFolder, ancestors);
  process.env[ANCESTORS_VARIABLE] = [...ancestors, journal.id].join();

  const timeline = new Timeline(new Ledger(journal));
  const instrumenter = new Instrumenter(settings, journal);
  const session: Session = {
    root: settings.root,
    recorder: new Recorder(timeline, (stack) => instrumenter.stackTraces.correct(stack)),
    instrumenter,
    exposeTo: (realm) => exposeRuntime(realm, timeline),
  };
  session.exposeTo(globalThis);
  followTimers(timeline);
  process.on("exit", () => timeline.saveAll());

  watchMocha(session);
  watchNodeTest(session);
  watchVitest(session);
  hookCommonJs(instrumenter, watchJest(session));
  hookEsModules(instrumenter, settings);
}

const settings = process.env[SETTINGS_VARIABLE];
const isLoaderThread = !isMainThread && !parentPort;
if (settings && !isLoaderThread && !(RUNTIME_GLOBAL in globalThis)) install(JSON.parse(settings) as Settings);
