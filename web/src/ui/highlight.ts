import tokenize, { type JSXToken, type Token } from "js-tokens";
import { css, html, type TemplateResult } from "lit";
import type { Stretch } from "./difference.ts";

type Kind = "keyword" | "string" | "literal" | "type" | "comment" | "";

export type Line = { text: string; kind: Kind }[];

const KEYWORDS = new Set(
  `abstract as async await break case catch class const continue debugger declare default delete do else enum export
  extends finally for from function if implements import in instanceof interface keyof let new of private protected
  public readonly return satisfies static super switch this throw try type typeof var void while yield`.split(
    /\s+/,
  ),
);
const LITERALS = new Set(["true", "false", "null", "undefined", "NaN", "Infinity"]);

/** Splits a source file into lines of classified tokens. */
export function highlight(path: string, source: string): Line[] {
  const text = source.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const lines: Line[] = [[]];
  let previous = "";
  // A type assertion and a JSX tag look alike, so plain TypeScript is read without JSX.
  for (const token of /\.[cm]?ts$/.test(path) ? tokenize(text) : tokenize(text, { jsx: true })) {
    const kind = kindOf(token, previous.endsWith(".") && previous !== "...");
    for (const [index, text] of token.value.split("\n").entries()) {
      if (index > 0) lines.push([]);
      const last = lines.at(-1)?.at(-1);
      if (last?.kind === kind) last.text += text;
      else if (text) lines.at(-1)?.push({ text, kind });
    }
    previous = token.value;
  }
  return lines;
}

function kindOf({ type, value }: Token | JSXToken, isProperty: boolean): Kind {
  if (type.endsWith("Comment")) return "comment";
  if (/String|Template|RegularExpression/.test(type)) return "string";
  if (type === "NumericLiteral") return "literal";
  if (type !== "IdentifierName" || isProperty) return "";
  return KEYWORDS.has(value)
    ? "keyword"
    : LITERALS.has(value)
      ? "literal"
      : /^[A-Z].*[a-z]/.test(value)
        ? "type"
        : "";
}

export function textOf(line: Line): string {
  return line.map(({ text }) => text).join("");
}

/** A line from column `start` on, with some stretches of it marked. */
export function renderLine(line: Line, marks: Stretch[] = [], start = 0): TemplateResult[] {
  const cuts = marks.flatMap(({ from, to }) => [from, to]).sort((a, b) => a - b);
  const isMarked = (column: number): boolean => marks.some(({ from, to }) => from <= column && column < to);
  const runs: TemplateResult[] = [];
  let column = start;
  for (const cut of [...cuts, Infinity]) {
    if (cut <= column) continue;
    const tokens = between(line, column, cut).map(
      ({ text, kind }) => html`<span class=${kind && `tok-${kind}`}>${text}</span>`,
    );
    runs.push(isMarked(column) ? html`<mark class="wavy">${tokens}</mark>` : html`${tokens}`);
    column = cut;
  }
  return runs;
}

function between(line: Line, from: number, to: number): Line {
  let end = 0;
  return line.flatMap(({ text, kind }) => {
    const start = (end += text.length) - text.length;
    return end > from && start < to
      ? [{ text: text.slice(Math.max(0, from - start), to - start), kind }]
      : [];
  });
}

export const syntaxStyles = css`
  mark.wavy {
    background: none;
    font-weight: 600;
    text-decoration: underline wavy var(--fail) 1px;
    text-decoration-skip-ink: none;
    text-underline-offset: 3px;
  }

  .tok-keyword {
    color: light-dark(#6a2fb5, #d2b0ff);
  }

  .tok-string {
    color: light-dark(#0f6336, #93dba9);
  }

  .tok-literal {
    color: light-dark(#0a559c, #8ccaff);
  }

  .tok-type {
    color: light-dark(#0a5f68, #7fdbe0);
  }

  .tok-comment {
    color: var(--text-muted);
    font-style: italic;
  }
`;
