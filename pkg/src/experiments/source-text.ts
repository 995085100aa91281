// The project's files as text, and places in them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import MagicString from "magic-string";
import stripBom from "strip-bom";
import { isScript } from "../node/rules.ts";
import { parseSource } from "../syntax/parse.ts";

/** Offsets into a text. */
export interface Range {
  start: number;
  end: number;
}

/** Text to put on both sides of a range. */
export interface Wrapper extends Range {
  before: string;
  after: string;
}

/** A file's text, if it can be read and would be saved as the same bytes. */
export function readText(root: string, file: string): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(join(root, file)));
  } catch {
    return undefined;
  }
}

/** Returns a function that gives an offset's line (from 1) and column (from 0). */
export function locator(text: string): (offset: number) => { line: number; column: number } {
  const starts = [
    0,
    ...[...text.matchAll(/\r\n|[\n\r\u2028\u2029]/g)].map((end) => end.index + end[0].length),
  ];
  return (offset) => {
    const index = starts.findLastIndex((start) => start <= offset);
    return { line: index + 1, column: offset - (starts[index] ?? 0) };
  };
}

/** Ranges may nest. Of two wrappers around the same range, the earlier one goes outside. */
export function wrapped(text: string, wrappers: Wrapper[]): string {
  const result = new MagicString(text);
  for (const { start, end, before, after } of wrappers.toSorted(
    (a, b) => a.start - b.start || b.end - a.end,
  )) {
    result.appendRight(start, before).prependLeft(end, after);
  }
  return result.toString();
}

/** Whether a script or a JSON file is well formed. Other files always are. */
export function parses(file: string, text: string): boolean {
  try {
    if (file.endsWith(".json")) JSON.parse(stripBom(text));
    else if (isScript(file)) parseSource(file, text);
    return true;
  } catch {
    return false;
  }
}
