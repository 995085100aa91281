/** Shortens a test's error to what fits in a few lines, without losing the part that matters. */
import { differingStretch } from "./difference.ts";

/** Characters of what two values share that are kept before they first differ. */
const LEAD = 14;
/** Values that differ within this many characters are shown from their start. */
const NEAR_START = 30;

/** An error's summary on one line. If expected and actual are shown beside it, its first line is enough. */
export function gistOf(summary: string, compares: boolean): string {
  return summary
    .split("\n", compares ? 1 : undefined)
    .join(" ")
    .replace(/:$/, "");
}

/** Two values, each from shortly before the place where they first differ. */
export function fromFirstDifference(a: string, b: string): [string, string] {
  if (a === b) return [a, b];
  let first = 0;
  while (a[first] === b[first]) first++;
  if (first <= NEAR_START) return [a, b];
  const wordStart = differingStretch(a, b).from;
  const start = (first - wordStart <= LEAD ? wordStart : first) - LEAD;
  const rest = (text: string): string => `…${text.slice(start).replace(/^[\udc00-\udfff]/, "")}`;
  return [rest(a), rest(b)];
}
