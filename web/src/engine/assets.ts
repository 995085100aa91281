/** What the build puts inside the script, since a page opened from disk can fetch nothing. */
import { fromBase64 } from "./base64.ts";
import type { Program } from "./worker.ts";

declare const ENGINE_GZIP: string;
declare const EXAMPLE_GZIP: string;
declare const WORKER_SOURCE: string;

let program: Promise<Program> | undefined;

/** Compiled once, for every worker of every viewer on the page. */
export function engineProgram(): Promise<Program> {
  return (program ??= compile());
}

async function compile(): Promise<Program> {
  const wasm = new Blob([fromBase64(ENGINE_GZIP)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const module = await WebAssembly.compile(await new Response(wasm).arrayBuffer());
  return { module, script: new Blob([WORKER_SOURCE], { type: "text/javascript" }) };
}

export function exampleRunFile(): File {
  return new File([fromBase64(EXAMPLE_GZIP)], "example.json.gz");
}
