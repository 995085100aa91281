// What is used of Jasmine beyond its reporters, in versions 5 to 7.
import { privateNames } from "../private-names.ts";

/** `Spec` in jasmine-core/lib/jasmine-core/jasmine.js. */
export interface Spec {
  id: string;
  getFullName(): string;
}

export interface Environment {
  addReporter(reporter: object): void;
  configure(changes: object): void;
  configuration(): { specFilter(spec: Spec): boolean; seed?: unknown };
}

/** From Jasmine 7 the module makes its environment as it loads. Before, it is given one to make `it` for. */
export interface CoreModule {
  jasmine?: { getEnv(): Environment };
  interface(jasmine: unknown, environment: Environment): unknown;
}

/** Set by the constructor of a spec. */
export const SPEC_MARK = "queueableFn";

export interface Loader {
  load(file: string): Promise<unknown>;
}

export interface Command {
  specFiles: string[];
  env: Environment;
  loadSpecs(): unknown;
  seed(seed: string): void;
  execute(): unknown;
}

export const checkLoader = privateNames<Loader>("jasmine/lib/loader.js", ["load"]);
export const checkCommand = privateNames<Command>("jasmine/lib/jasmine.js", ["loadSpecs"]);
