// `require` hooks such as ts-node's and Babel's all end by calling `_compile`, with their final code.
import Module from "node:module";
import type { Instrumenter } from "./instrumenter.ts";

interface Compilable {
  exports: unknown;
  _compile(code: string, file: string, ...rest: unknown[]): unknown;
}

export type ModuleListener = (file: string, exports: unknown) => void;

export function hookCommonJs(instrumenter: Instrumenter, onLoaded: ModuleListener): void {
  const prototype = Module.prototype as unknown as Compilable;
  const compile = prototype._compile;
  prototype._compile = function (code, file, ...rest) {
    const result = compile.call(this, instrumenter.instrumentForNode(code, file), file, ...rest);
    onLoaded(file, this.exports);
    return result;
  };
}
