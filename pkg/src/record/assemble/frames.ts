// What a failing test's stack trace adds to its record.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { maskCode } from "../../secrets/index.ts";
import { LINE_END } from "../probe-marks.ts";
import type { Range } from "../../syntax/places.ts";
import type { Source } from "./elements.ts";

export interface Frame {
  file: string;
  line: number;
  /** From 0. */
  column: number;
}

const FRAME = /^\s+at (?:.*? \(|async )?(.+):(\d+):(\d+)\)?$/gm;
const MAX_ASSERTION = { lines: 5, length: 200 };

/** Innermost first. */
export function framesOf(stack = ""): Frame[] {
  return Array.from(stack.matchAll(FRAME), ([, file = "", line, column]) => {
    return { file: file.replaceAll("\\", "/"), line: Number(line), column: Number(column) - 1 };
  });
}

function contains({ line, column, endLine, endColumn }: Range, frame: Frame): boolean {
  const hasBegun = line < frame.line || (line === frame.line && column <= frame.column);
  return hasBegun && (frame.line < endLine || (frame.line === endLine && frame.column < endColumn));
}

/** The functions that threw as their parameters were unpacked, before any probe could count the call. */
export function functionsUnpacking(frames: Frame[], sources: Map<string, Source>): number[] {
  return frames.flatMap((frame) => {
    const source = sources.get(frame.file);
    const index = source?.functions.findLastIndex((span) => contains(span, frame)) ?? -1;
    const parameters = source?.functions[index]?.parameters;
    return parameters && contains(parameters, frame) ? [source.ids.functions[index] as number] : [];
  });
}

/**
 * The statements in which the error may have been made, if they throw in the stretch in which they start.
 * Some compilers get a frame's column wrong, so all those of its line are included.
 */
export function throwingStatements(frames: Frame[], sources: Map<string, Source>): Set<number> {
  const frame = frames.find(({ file }) => !/^node:|(^|\/)node_modules\//.test(file));
  const source = frame && sources.get(frame.file);
  if (!source) return new Set();
  const innermost = source.statements.findLast((span) => contains(span, frame));
  const ids = source.ids.statements.filter((_, index) => {
    const span = source.statements[index];
    return span === innermost || span?.line === frame.line;
  });
  const { line, endLine } = innermost ?? { line: frame.line, endLine: frame.line };
  const text = source.text
    .split(LINE_END)
    .slice(line - 1, endLine)
    .join("\n");
  return new Set(/\b(await|yield)\b/.test(text) ? [] : ids);
}

export class Assertions {
  readonly #lines = new Map<string, string[]>();

  constructor(private readonly root: string) {}

  /** The text of the call at which a test failed in its own file. */
  in(testFile: string | undefined, frames: Frame[]): string | undefined {
    const frame = frames.find(({ file }) => file === testFile);
    if (!frame) return undefined;
    let text = "";
    for (const line of this.#linesOf(frame.file).slice(
      frame.line - 1,
      frame.line - 1 + MAX_ASSERTION.lines,
    )) {
      text = `${text} ${line.trim()}`.trim();
      if (text.split("(").length <= text.split(")").length) break;
    }
    return maskCode(text).slice(0, MAX_ASSERTION.length) || undefined;
  }

  #linesOf(file: string): string[] {
    let lines = this.#lines.get(file);
    try {
      lines ??= readFileSync(join(this.root, file), "utf8").split(LINE_END);
    } catch {
      // A test file can be generated, and removed again.
      lines = [];
    }
    this.#lines.set(file, lines);
    return lines;
  }
}
