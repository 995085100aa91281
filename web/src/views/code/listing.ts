import type { Element, Level, RankOptions } from "../../../../pkg/generated/engine.js";
import { spans } from "../../state/cursor.ts";
import { type Snapshot, type Suspect, withElements } from "../../state/snapshot.ts";
import { heatColour } from "../../styles/tokens.ts";
import type { Line } from "../../ui/highlight.ts";
import { memoPer } from "../../ui/memo.ts";
import { sourceLines } from "../../ui/source.ts";
import { suspectsByLine } from "./lines.ts";
import { type LineNotes, notesByLine } from "./notes.ts";

/** A source file, with the finest ranking that the run allows laid over it. */
export interface Listing {
  path: string;
  lines: Line[];
  /** How the suspects were ranked. */
  options: RankOptions & { level: Level; technique: string };
  /** The statements, or functions, that each line belongs to, best first. */
  byLine: Map<number, Suspect[]>;
  notes: Map<number, LineNotes>;
  /** What the change was compared with. */
  since: string | null;
}

/** Code and the Why panel both ask, and each answer takes a ranking of all statements. */
export const listingOf = memoPer(fetchListing);

async function fetchListing(
  snapshot: Snapshot,
  path: string | null | undefined,
): Promise<Listing | undefined> {
  const { session } = snapshot;
  if (!session.hasSource(path) || !snapshot.ranked) return undefined;
  const { technique } = snapshot.ranked;
  // Sequences belong to functions, and so do stacks.
  const byStatement = session.hasLevel("statement") && !technique.startsWith("sequences");
  const options: Listing["options"] = byStatement
    ? { ...snapshot.options, technique, level: "statement", weights: undefined }
    : { ...snapshot.options, technique, level: "function" };
  const [lines, { elements }, standings, facts] = await Promise.all([
    sourceLines(session, path),
    session.level(options.level),
    session.run.standings(options, path),
    session.run.fileFacts(path),
  ]);
  return {
    path,
    lines,
    options,
    byLine: suspectsByLine(withElements(standings, elements).suspects, options.level, lines.length),
    notes: notesByLine(facts, path, lines.length),
    since: facts.since,
  };
}

/** The most suspicious line of a suspect, which in a long function may be far from its start. */
export function hottestLine({ byLine }: Listing, suspect: Element): number {
  const inside = [...byLine.values()].flat().filter(({ line, ef }) => ef > 0 && spans(suspect, line ?? 0));
  const [best] = inside.sort((a, b) => a.rank - b.rank || (a.line ?? 0) - (b.line ?? 0));
  return best?.line ?? suspect.line ?? 1;
}

/** The style that tints a line by its most suspicious statement. */
export function lineShade({ byLine }: Listing, line: number): string {
  const heat = byLine.get(line)?.[0]?.heat ?? 0;
  if (heat === 0) return "";
  const colour = heatColour(heat);
  return `background:color-mix(in srgb,${colour} ${Math.round(9 + heat * 9)}%,transparent);box-shadow:inset 4px 0 ${colour}`;
}
