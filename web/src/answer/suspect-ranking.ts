/** Reconciles an answer's card with the ranking under it. */
import type { Diagnosis } from "../../../pkg/generated/engine.js";
import { type Snapshot, techniqueName } from "../state/snapshot.ts";
import { givesProbability, location } from "../ui/format.ts";

/** A sentence, if the ranking does not start with the element that holds the card's first suspect. */
export function whyRankingDiffers(
  { suspects: [first], isAtLine }: Diagnosis,
  snapshot?: Snapshot,
): string | undefined {
  const ranked = snapshot?.ranked;
  const top = ranked?.suspects[0];
  if (!ranked || !top || !first) return undefined;
  const own = {
    function: ranked.byId.get(first.functionId ?? -1),
    statement: ranked.byId.get(first.statementId ?? -1),
    file: ranked.suspects.find(({ file }) => file === first.file),
  }[ranked.level];
  if (!isAtLine || !own)
    return "The ranking below has only the recorded code, and this cause lies outside it.";
  if (own.rank === top.rank) return undefined;
  const starts = `The ranking below starts with ${ranked.level === "function" ? top.name : location(top)}`;
  if (!givesProbability(ranked.technique))
    return `${starts}, since it goes by ${techniqueName(snapshot, ranked.technique)} alone.`;
  return ranked.level === "statement"
    ? `${starts}, since it goes by statements and this card by lines.`
    : `${starts}, whose lines add up to more, though each is less likely than this one.`;
}
