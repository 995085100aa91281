// `require` hooks such as ts-node's and Babel's all end by calling `_compile`, with their final code.
import Module from "node:module";
import { sep } from "node:path";
import { hideRecorderFrames } from "../node/call-sites.ts";
import type { Instrumenter } from "./instrumenter.ts";

interface Compilable {
  exports: never;
  _compile(code: string, file: string, ...rest: unknown[]): unknown;
}

export type ModuleListener = [path: RegExp, loaded: (exports: never) => void];

export function hookCommonJs(instrumenter: Instrumenter, listeners: ModuleListener[]): void {
  const prototype = Module.prototype as unknown as Compilable;
  hideRecorderFrames();
  const compile = prototype._compile;
  prototype._compile = function (code, file, ...rest) {
    // The module before may have installed a formatter, as source-map-support does.
    hideRecorderFrames();
    const result = compile.call(this, instrumenter.instrumentForNode(code, file), file, ...rest);
    const path = String(file).replaceAll(sep, "/");
    for (const [pattern, loaded] of listeners) if (pattern.test(path)) loaded(this.exports);
    return result;
  };
}
