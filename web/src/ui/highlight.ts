import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/javascript";
import { css, html, type TemplateResult } from "lit";

interface Token {
  text: string;
  classes: string;
}

export type Line = Token[];

/** Splits a source file into lines of classified tokens. */
export function highlight(path: string, source: string): Line[] {
  const text = source.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  // A type assertion and a JSX tag look alike, so plain TypeScript is read without JSX.
  const dialect = /\.[cm]?ts$/.test(path) ? "ts" : path.endsWith(".tsx") ? "ts jsx" : "jsx";
  const lines: Line[] = [[]];
  highlightCode(
    text,
    parser.configure({ dialect }).parse(text),
    classHighlighter,
    (text, classes) => lines.at(-1)?.push({ text, classes }),
    () => lines.push([]),
  );
  return lines;
}

export function renderLine(line: Line): TemplateResult[] {
  return line.map(({ text, classes }) => html`<span class=${classes}>${text}</span>`);
}

export const syntaxStyles = css`
  .tok-keyword {
    color: light-dark(#6a2fb5, #d2b0ff);
  }

  .tok-string,
  .tok-string2 {
    color: light-dark(#0f6336, #93dba9);
  }

  .tok-number,
  .tok-bool,
  .tok-atom {
    color: light-dark(#0a559c, #8ccaff);
  }

  .tok-typeName,
  .tok-className {
    color: light-dark(#0a5f68, #7fdbe0);
  }

  .tok-comment {
    color: var(--text-muted);
    font-style: italic;
  }
`;
