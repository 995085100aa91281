// Vitest: joins each worker's test runner, whichever configuration, project or custom runner made it.
import { syncBuiltinESMExports } from "node:module";
import vm from "node:vm";
import { intercept, whenAssigned } from "../runtime/intercept.ts";
import type { Session } from "./session.ts";
import { hookViteModules } from "./vitest-modules.ts";
import { observeRunner, type VitestRunner } from "./vitest-tasks.ts";

/** Vitest gives this method to every runner as soon as it is constructed. */
const RUNNER_MARK = "onTaskUpdate";

export function watchVitest(session: Session): void {
  if (!process.env.VITEST) return;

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
