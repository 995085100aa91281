/** What the build puts inside the script, since a page opened from disk can fetch nothing. */
import { decompress } from "fzstd";
import { fromBase64 } from "./base64.ts";

declare const ENGINE_ZSTD: string;
declare const EXAMPLE_GZIP: string;
declare const WORKER_SOURCE: string;

export function engineBytes(): Uint8Array<ArrayBuffer> {
  return decompress(fromBase64(ENGINE_ZSTD)) as Uint8Array<ArrayBuffer>;
}

export function workerScript(): Blob {
  return new Blob([WORKER_SOURCE], { type: "text/javascript" });
}

export function exampleRunFile(): File {
  return new File([fromBase64(EXAMPLE_GZIP)], "example.json.gz");
}
