import { fileURLToPath } from "node:url";

/** One of the recorder's built files. The path holds from this folder and from pkg/dist alike. */
export const recorderBundle = (name: string): string =>
  fileURLToPath(new URL(`../dist/record/${name}`, import.meta.url));
