/** Shortens a test's error to what fits in a few lines, without losing the part that matters. */
import { differingStretch } from "./difference.ts";

/** Characters of what two values share that are kept before they first differ. */
const LEAD = 14;
/** Values that differ within this many characters are shown from their start. */
const NEAR_START = 30;

/** The start of a later paragraph of markup, after at most one line of heading, as Testing Library prints the whole DOM. */
const MARKUP_DUMP = /\n[ \t]*\n(?:[^\n<]+\n)?(?=<[a-z].*(?:\n.*){3})/i;

/** The message on one line, without a dump of markup, or the runner's comparison if the values are shown. */
export function gistOf(message: string, compares: boolean): string {
  const [own = ""] = compares
    ? message.trim().split(/\n\s*(?:\n|[+-] |Expected\b|Received\b)/i)
    : message.split(MARKUP_DUMP);
  return own.replace(/\s+/g, " ").trim().replace(/:$/, "");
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
