import { readFileSync } from "node:fs";
import { useEngine } from "../api/engine.ts";
import { builtFile } from "../built-file.ts";

let compiled: WebAssembly.Module | undefined;

/** Starts the engine on first use, and gives its module for other threads. */
export function startEngine(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(readFileSync(builtFile("engine.wasm")));
  useEngine(compiled);
  return compiled;
}
