import Module from "node:module";
import { sep } from "node:path";
import { intercept } from "../record/runtime/intercept.ts";

/** Calls back with the exports of each CommonJS file whose path matches. */
export function whenLoaded<Exports>(
  pattern: RegExp,
  loaded: (exports: Exports, module: Module) => void,
): void {
  intercept(Module.prototype as Module & { load(file: string): void }, "load", (proceed, [file], module) => {
    proceed();
    if (pattern.test(file.replaceAll(sep, "/"))) loaded(module.exports as Exports, module);
  });
}
