/** What the build puts inside the script, since a page opened from disk can fetch nothing. */
import { fromBase64 } from "./base64.ts";

declare const ENGINE_GZIP: string;
declare const EXAMPLE_GZIP: string;
declare const WORKER_SOURCE: string;

export function engineBytes(): Promise<ArrayBuffer> {
  const packed = new Blob([fromBase64(ENGINE_GZIP)]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

export function workerScript(): Blob {
  return new Blob([WORKER_SOURCE], { type: "text/javascript" });
}

export function exampleRunFile(): File {
  return new File([fromBase64(EXAMPLE_GZIP)], "example.json.gz");
}
