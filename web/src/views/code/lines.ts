import type { Level } from "../../../../pkg/generated/engine.js";

interface Extent {
  line: number | null;
  endLine: number | null;
  rank: number;
}

/**
 * Gives each line the suspects that start on it, best first. A line on which none starts belongs to the innermost
 * function around it, or to the statement that it continues; the braces and comments of a block belong to nothing.
 */
export function suspectsByLine<T extends Extent>(
  suspects: T[],
  level: Level,
  lineCount: number,
): Map<number, T[]> {
  const starting = new Map<number, T[]>();
  for (const suspect of suspects.toSorted((a, b) => a.rank - b.rank)) {
    if (suspect.line === null) continue;
    const others = starting.get(suspect.line);
    if (others) others.push(suspect);
    else starting.set(suspect.line, [suspect]);
  }
  const byLine = new Map(starting);
  const length = ({ line, endLine }: T): number => (endLine ?? line ?? 0) - (line ?? 0);
  for (const suspect of suspects.toSorted((a, b) => length(a) - length(b))) {
    const first = suspect.line ?? lineCount;
    const rest = Array.from(
      { length: Math.min(length(suspect), lineCount - first) },
      (_, offset) => first + 1 + offset,
    );
    if (level === "statement" && rest.some((line) => starting.has(line))) continue;
    for (const line of rest) if (!byLine.has(line)) byLine.set(line, [suspect]);
  }
  return byLine;
}
