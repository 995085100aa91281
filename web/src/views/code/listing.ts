import type { Level, RankOptions } from "../../../../pkg/generated/engine.js";

import { type Snapshot, type Suspect, withElements } from "../../state/snapshot.ts";
import { heatColour } from "../../styles/tokens.ts";
import { highlight, type Line } from "../../ui/highlight.ts";
import { memo } from "../../ui/memo.ts";
import { suspectsByLine } from "./lines.ts";

/** A source file, with the finest ranking that the run allows laid over it. */
export interface Listing {
  path: string;
  lines: Line[];
  /** How the suspects were ranked. */
  options: RankOptions & { level: Level };
  /** The statements, or functions, that each line belongs to, best first. */
  byLine: Map<number, Suspect[]>;
}

const highlighted = memo(highlight);

export async function listingOf(
  snapshot: Snapshot,
  path: string | null | undefined,
): Promise<Listing | undefined> {
  const { session } = snapshot;
  if (!session.hasSource(path) || !snapshot.ranked) return undefined;
  // Sequences belong to functions, and so do stacks.
  const byStatement = session.hasLevel("statement") && !snapshot.ranked.technique.startsWith("sequences");
  const options: Listing["options"] = byStatement
    ? { ...snapshot.options, level: "statement", weights: undefined }
    : { ...snapshot.options, level: "function" };
  const [source = "", { elements }, standings] = await Promise.all([
    session.run.source(path),
    session.level(options.level),
    session.run.standings(options, path),
  ]);
  const lines = highlighted(path, source);
  return {
    path,
    lines,
    options,
    byLine: suspectsByLine(withElements(standings, elements).suspects, options.level, lines.length),
  };
}

/** The style that tints a line by its most suspicious statement. */
export function lineShade({ byLine }: Listing, line: number): string {
  const heat = byLine.get(line)?.[0]?.heat ?? 0;
  if (heat === 0) return "";
  const colour = heatColour(heat);
  return `background:color-mix(in srgb,${colour} ${Math.round(9 + heat * 9)}%,transparent);box-shadow:inset 4px 0 ${colour}`;
}
