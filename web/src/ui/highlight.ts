import tokenize, { type JSXToken, type Token } from "js-tokens";
import { css, html, type TemplateResult } from "lit";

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

export function renderLine(line: Line): TemplateResult[] {
  return line.map(({ text, kind }) => html`<span class=${kind && `tok-${kind}`}>${text}</span>`);
}

export const syntaxStyles = css`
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
