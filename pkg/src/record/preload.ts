// Runs first in every Node.js process and worker that the test command starts. The entry of a bundle.
import { readFileSync } from "node:fs";
import { isMainThread, parentPort } from "node:worker_threads";
import { hookCommonJs, type ModuleListener } from "./hooks/commonjs.ts";
import { hookEsModules } from "./hooks/es-modules.ts";
import { Instrumenter } from "./hooks/instrumenter.ts";
import { nodeHost } from "./node/host.ts";
import { FileJournal } from "./node/journal.ts";
import { RUNTIME_GLOBAL } from "./probe-marks.ts";
import { RUNNERS } from "./runners/index.ts";
import type { Session } from "./runners/runner.ts";
import { Selection } from "./runners/selection.ts";
import { Runtime } from "./runtime/runtime.ts";
import { ANCESTORS_VARIABLE, ONLY_VARIABLE, type Settings, SETTINGS_VARIABLE } from "./settings.ts";

function readSelection(root: string, journal: FileJournal): Selection | undefined {
  const file = process.env[ONLY_VARIABLE];
  if (!file) return undefined;
  // A process that a test starts may run tests of its own, which are not ours to choose.
  journal.whenTestsBegin(() => Reflect.deleteProperty(process.env, ONLY_VARIABLE));
  return new Selection(root, JSON.parse(readFileSync(file, "utf8")));
}

function install(settings: Settings): void {
  const ancestors = process.env[ANCESTORS_VARIABLE]?.split(",").filter(Boolean) ?? [];
  const journal = new FileJournal(settings.journalFolder, ancestors);
  process.env[ANCESTORS_VARIABLE] = [...ancestors, journal.id].join();

  const instrumenter = new Instrumenter(settings, journal);
  const runtime = new Runtime(nodeHost(journal, (stack) => instrumenter.stackTraces.correct(stack)));
  const listeners: ModuleListener[] = [];
  const session: Session = {
    root: settings.root,
    recorder: runtime.recorder,
    instrumenter,
    selection: readSelection(settings.root, journal),
    exposeTo: (realm) => runtime.exposeTo(realm),
    whenLoaded: (path, loaded) => listeners.push([path, loaded]),
  };
  process.on("exit", () => runtime.saveAll());

  for (const runner of RUNNERS) runner.watch(session);
  hookCommonJs(instrumenter, listeners);
  hookEsModules(instrumenter, settings);
}

const settings = process.env[SETTINGS_VARIABLE];
const isLoaderThread = !isMainThread && !parentPort;
if (settings && !isLoaderThread && !(RUNTIME_GLOBAL in globalThis)) install(JSON.parse(settings) as Settings);
