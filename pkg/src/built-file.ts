import { fileURLToPath } from "node:url";

/** A file in pkg/dist. The path holds from this folder and from the bundles in that one alike. */
export const builtFile = (name: string): string => fileURLToPath(new URL(`../dist/${name}`, import.meta.url));
