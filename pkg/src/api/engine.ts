import { initSync } from "../../generated/engine.js";

/** Makes `module` this thread's engine. Later calls change nothing. */
export function useEngine(module: WebAssembly.Module): void {
  initSync({ module });
}
