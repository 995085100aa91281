// Parts of the change, and the text that results from undoing some of them.
import { diffArrays } from "diff";
import type { ChangedLines, Span } from "../../../generated/engine.js";

/** Undoing it replaces `added` lines of today's file, from `line` on, with `removed`. */
export interface Hunk extends ChangedLines {
  file: string;
}

const linesOf = (text: string): string[] => text.split(/(?<=\n)/);
const withoutEnd = (line = ""): string => line.replace(/\r?\n?$/, "");

/** The hunks must be of this file, and must not overlap. */
export function undone(text: string, hunks: Hunk[]): string {
  const lines = text === "" ? [] : linesOf(text);
  const end = /\r?\n/.exec(text)?.[0] ?? "\n";
  const lacksLastEnd = text !== "" && !text.endsWith("\n");
  if (lacksLastEnd) lines.push(`${lines.pop()}${end}`);
  // From the bottom up, so that line numbers stay right. Lines that go back to one place keep their order.
  for (const { line, added, removed } of hunks
    .toSorted((a, b) => a.line - b.line || a.added - b.added)
    .reverse()) {
    lines.splice(line - 1, added, ...removed.map((old) => withoutEnd(old) + end));
  }
  return lacksLastEnd ? lines.join("").replace(/\r?\n$/, "") : lines.join("");
}

/** Today's lines of the hunk, without their indentation. A deletion lies between two lines. */
export function placeOf({ file, line, added }: Hunk, text: string): Span {
  const lines = linesOf(text).map(withoutEnd);
  const indent = (number: number): number => Math.max(0, lines[number - 1]?.search(/\S/) ?? 0);
  const length = (number: number): number => lines[number - 1]?.length ?? 0;
  if (added > 0)
    return {
      file,
      line,
      column: indent(line),
      endLine: line + added - 1,
      endColumn: length(line + added - 1),
    };
  const [above, below] = [Math.max(1, line - 1), Math.min(line, lines.length)];
  return {
    file,
    line: above,
    column: line > 1 ? length(above) : 0,
    endLine: below,
    endColumn: above === below && line > 1 ? length(below) : indent(below),
  };
}

const wordsOf = (line: string): string[] => line.match(/\w+|\S/g) ?? [];

function isAlike(a: string, b: string): boolean {
  const [words, others] = [wordsOf(a), wordsOf(b)];
  const shared = words.filter((word) => others.includes(word)).length;
  return a.trim() === b.trim() || shared > 0.6 * Math.max(words.length, others.length);
}

/** Splits a hunk into single lines: one that was altered, added or deleted. Lines that were only indented anew are left out. */
export function singleLines(hunk: Hunk, text: string): Hunk[] {
  const { file, removed } = hunk;
  const today = linesOf(text)
    .slice(hunk.line - 1, hunk.line - 1 + hunk.added)
    .map(withoutEnd);
  const parts = diffArrays(removed, today, { comparator: isAlike });
  const singles: Hunk[] = [];
  let [oldAt, newAt] = [0, 0];
  const take = (old: 0 | 1, added: 0 | 1): void => {
    const single = { file, line: hunk.line + newAt, added, removed: removed.slice(oldAt, oldAt + old) };
    if (!(old && added && removed[oldAt]?.trim() === today[newAt]?.trim())) singles.push(single);
    [oldAt, newAt] = [oldAt + old, newAt + added];
  };
  for (let index = 0; index < parts.length; index++) {
    const [part, next] = [parts[index], parts[index + 1]];
    if (!part) break;
    // As many new lines as old ones took their places one for one.
    const isSwap = part.removed && next?.added && next.count === part.count;
    if (isSwap) index++;
    for (let n = 0; n < part.count; n++) take(part.added ? 0 : 1, part.removed && !isSwap ? 0 : 1);
  }
  return singles;
}
