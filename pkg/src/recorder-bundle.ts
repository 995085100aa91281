import { builtFile } from "./built-file.ts";

/** One of the files that run inside the processes under test. */
export const recorderBundle = (name: string): string => builtFile(`record/${name}`);
