// Vitest: joins each worker's test runner, whichever configuration, project or custom runner made it.
import { syncBuiltinESMExports } from "node:module";
import vm from "node:vm";
import { intercept, whenAssigned } from "../runtime/intercept.ts";
import type { Runner, Session } from "./runner.ts";
import type { Selection } from "./selection.ts";
import { hookViteModules } from "./vitest-modules.ts";
import { observeRunner, type VitestRunner } from "./vitest-tasks.ts";

/** Vitest gives this method to every runner as soon as it is constructed. */
const RUNNER_MARK = "onTaskUpdate";

/** A file to run. Before Vitest 2.1 it is a pair of a project and a path. */
type Specification = { moduleId?: string; 1: string };

interface SequenceOptions {
  sequencer: new () => { sort(files: Specification[]): unknown };
}

/** The main process settles on its default sequencer as it resolves the configuration. */
function runChosenFiles(selection: Selection): void {
  whenAssigned<SequenceOptions>(Object.prototype, "sequencer", ({ sequencer }) => {
    if (typeof sequencer?.prototype?.sort !== "function") return;
    Reflect.deleteProperty(Object.prototype, "sequencer");
    intercept(sequencer.prototype as InstanceType<typeof sequencer>, "sort", (proceed, [files]) =>
      proceed(selection.narrow(files, (file) => file.moduleId ?? file[1])),
    );
  });
}

function watchWorker(session: Session): void {
  const awaitRunner = (objectPrototype: object): void => {
    const found = (runner: Partial<VitestRunner>): void => {
      if (typeof runner.importFile !== "function") return;
      // From now on only the runner's class is watched, so tests meet a pristine Object.prototype.
      if (Reflect.deleteProperty(objectPrototype, RUNNER_MARK)) {
        whenAssigned(Object.getPrototypeOf(runner) as object, RUNNER_MARK, found);
      }
      observeRunner(runner as VitestRunner, session);
    };
    whenAssigned(objectPrototype, RUNNER_MARK, found);
  };
  awaitRunner(Object.prototype);

  // The vmThreads and vmForks pools run everything, the runner too, in a context of its own.
  if ("SourceTextModule" in vm) {
    intercept(vm, "createContext", (proceed) => {
      const context = proceed();
      session.exposeTo(context);
      awaitRunner(vm.runInContext("Object.prototype", context) as object);
      return context;
    });
  }
  hookViteModules(session.instrumenter);
  syncBuiltinESMExports();
}

export const vitest: Runner = {
  name: "Vitest",
  watch(session) {
    if (process.env.VITEST) watchWorker(session);
    else if (session.selection && /vitest(\.m?js)?$/.test(process.argv[1] ?? ""))
      runChosenFiles(session.selection);
  },
};
