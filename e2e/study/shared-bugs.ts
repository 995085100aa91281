/** The BugsJS bugs of the reference data. */
import { bugZip, dataPath, dataTable } from "../support/data.ts";

export const catalog = (): string => dataPath("bugsjs/bugsjs-bugs.json");

export const expectedRanks = (): Record<string, string>[] => dataTable("bugsjs/expected/ranks.csv");

/** The 50 techniques that have expected ranks. */
export const expectedTechniques = (): string[] => Object.keys(expectedRanks()[0]!).slice(1);

/** Every bug that has ranks, then the two that cannot be ranked. */
export const allZips = (): string[] =>
  [...expectedRanks().map(({ bug }) => bug!), "Express-15", "Shields-3"].map(bugZip);

export const techniqueFlags = (ids: string[]): string[] => ids.flatMap((id) => ["-t", id]);
