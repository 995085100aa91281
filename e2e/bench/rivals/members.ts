import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";

/** The members of a BugsJS zip that a ranking needs, still gzipped. */
export function neededMembers(zipPath: string): Record<string, Uint8Array> {
  const isNeeded = (name: string): boolean =>
    name.startsWith("only_test_changes/") || name === "buggy/test_results.json.zip";
  return unzipSync(readFileSync(zipPath), { filter: ({ name }) => isNeeded(name) });
}
