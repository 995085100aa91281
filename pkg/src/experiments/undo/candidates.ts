// Sorts the hunks of the change by how likely each is to have caused a failure.
import type { Span } from "../../../generated/engine.js";
import type { Test } from "../lab/result.ts";
import { isScript } from "../source-text.ts";
import { sharesLines, type Suite, type Suspect } from "../suite.ts";
import { type Hunk, placeOf } from "./hunks.ts";

export interface Candidate extends Hunk {
  place: Span;
  /** Whether its file has tests or is there for them, as a snapshot or a helper is. */
  isTestCode: boolean;
  /** Whether the failing tests ran or read it. */
  isReached: boolean;
  /** Hunks of one function, or of one statement at the top level, have the same group. */
  group: string;
}

/** What these say has been acted on long before a test runs, so undoing them in memory would show nothing. */
const MANIFEST = /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/;
const COMMENT_OR_BLANK = /^\s*($|\/\/|\/\*(?!.*\*\/\s*\S)|\*( |\/\s*$|$))/;

function isOnlyComments({ line, added, removed }: Hunk, lines: string[]): boolean {
  return [...removed, ...lines.slice(line - 1, line - 1 + added)].every((text) =>
    COMMENT_OR_BLANK.test(text),
  );
}

/** The outermost function around a place that is short enough to have been changed as a whole. */
function groupOf(suite: Suite, place: Span): string {
  const isAround = (outer: Span): boolean => sharesLines(outer, place) && outer.endLine - outer.line < 150;
  const outer =
    suite.elements("functions", place.file).find(isAround) ??
    suite.elements("statements", place.file).find(isAround);
  return `${place.file}:${(outer ?? place).line}`;
}

/** Likeliest first. A new file stays as it is, since undoing the hunks that use it is enough. */
export function candidatesOf(suite: Suite, failing: Test[], suspects: Suspect[]): Candidate[] {
  const testFiles = new Set(suite.tests.map(({ file }) => file));
  const files = (suite.run.change()?.files ?? []).filter(({ path, isNew }) => !isNew && !MANIFEST.test(path));
  const candidates = files.flatMap(({ path: file, hunks }) => {
    const text = suite.text(file);
    if (text === undefined) return [];
    const lines = text.split("\n");
    const isRecorded = suite.elements("statements", file).length > 0;
    const isTestCode =
      !isRecorded &&
      (testFiles.has(file) ||
        /(^|[/._-])(tests?|specs?|snap(shots?)?|fixtures?|mocks?)([/._-]|$)/i.test(file));
    return hunks
      .map((hunk) => ({ ...hunk, file }))
      .filter((hunk) => !isScript(file) || !isOnlyComments(hunk, lines))
      .map((hunk): Candidate => {
        const place = placeOf(hunk, text);
        const reaching = isRecorded ? suite.reaching(place).failing : [];
        return {
          ...hunk,
          place,
          isTestCode,
          isReached: failing.some(({ id }) => reaching.includes(id)),
          group: groupOf(suite, place),
        };
      });
  });
  const rank = ({ place, isReached }: Candidate): number => {
    const index = suspects.findIndex((suspect) => sharesLines(suspect, place));
    return index >= 0 ? index : suspects.length + Number(!isReached);
  };
  const ranks = new Map(candidates.map((candidate) => [candidate, rank(candidate)]));
  return candidates.sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
}
