import type { Suspect } from "../../state/snapshot.ts";
import { givesProbability, location } from "../../ui/format.ts";

export type Count = "ef" | "ep" | "nf" | "np";

export interface Column {
  key: string;
  label: string;
  /** What the heading means, at more length. */
  meaning?: string;
  /** Whether its first order is from large to small. */
  descending?: boolean;
  order(a: Suspect, b: Suspect): number;
}

const COUNTS: Record<Count, [label: string, meaning: string]> = {
  ef: ["Failing", "Failing tests that run it"],
  ep: ["Passing", "Passing tests that run it"],
  nf: ["Other failing", "Failing tests that do not run it"],
  np: ["Other passing", "Passing tests that do not run it"],
};
const { compare } = new Intl.Collator("en", { numeric: true });

export const RANK: Column = { key: "rank", label: "Rank", order: (a, b) => a.rank - b.rank };

/** Only the papers' formulas use the tests that do not run an element. */
export function countsFor(technique: string): Count[] {
  return givesProbability(technique) ? ["ef", "ep"] : ["ef", "ep", "nf", "np"];
}

export function columnsFor(technique: string): Column[] {
  const score = givesProbability(technique)
    ? { label: "Probability", meaning: "The chance that the fix belongs here" }
    : { label: "Score" };
  return [
    RANK,
    { ...RANK, key: "score", descending: true, ...score },
    { key: "name", label: "Name", order: (a, b) => compare(a.name, b.name) },
    { key: "location", label: "Location", order: (a, b) => compare(location(a), location(b)) },
    ...countsFor(technique).map((key): Column => {
      const [label, meaning] = COUNTS[key];
      return { key, label, meaning, descending: true, order: (a, b) => b[key] - a[key] };
    }),
  ];
}
