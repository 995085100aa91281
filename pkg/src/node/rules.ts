/** The engine's rules about files and failures, which exist nowhere else. */
import * as engine from "../../generated/engine.js";
import { startEngine } from "./engine.ts";

function started(): typeof engine {
  startEngine();
  return engine;
}

/** Paths are relative to the project. */
export const isTestCode = (path: string): boolean => started().isTestCode(path);
export const isScript = (path: string): boolean => started().isScript(path);
/** Whether a file is a `package.json` or a lock file. */
export const listsPackages = (path: string): boolean => started().listsPackages(path);

export const readError = (error: engine.TestError): engine.ErrorReading => started().readError(error);

export const testCodeGlobs = (): string[] => started().testCodeGlobs();
export const scriptExtensions = (): string[] => started().scriptExtensions();

/** Whether two errors are of one kind and come from one assertion, as far as both tell. */
export function isSameFailure(then: Partial<engine.TestError>, now: Partial<engine.TestError>): boolean {
  const whole = (error: Partial<engine.TestError>): engine.TestError => ({
    message: error.message ?? "",
    stack: error.stack ?? "",
    name: error.name ?? null,
    expected: error.expected ?? null,
    actual: error.actual ?? null,
    assertion: error.assertion ?? null,
  });
  return started().isSameFailure(whole(then), whole(now));
}
