import { readFileSync } from "node:fs";
import { useEngine } from "../api/engine.ts";

let compiled: WebAssembly.Module | undefined;

/** Starts the engine on first use, and gives its module for other threads. */
export function startEngine(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(readFileSync(new URL("./engine.wasm", import.meta.url)));
  useEngine(compiled);
  return compiled;
}
