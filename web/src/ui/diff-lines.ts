import { css, html, nothing, type TemplateResult } from "lit";
import { counted } from "./format.ts";
import { withDifference } from "./parts.ts";

const MOST_LINES = 6;

/** The lines of a patch that remove or add text, each with its sign. */
export function editedLines(patch: string): string[] {
  const lines = patch.replace(/^--- .*\n\+\+\+ .*$/gm, "").split(/\r?\n/);
  return lines.filter((line) => /^[-+]/.test(line));
}

/** How many characters of white space all of some lines start with. */
export function commonIndent(lines: string[]): number {
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  return indents.length > 0 ? indents.reduce((a, b) => Math.min(a, b)) : 0;
}

/** Removed and added lines. Where one line replaces another, the words that differ are marked. */
export function renderDiff(lines: string[]): TemplateResult {
  const indent = commonIndent(lines.map((line) => line.slice(1)));
  const texts = lines.map((line) => line.slice(1 + indent));
  const isReplacement = lines.length === 2 && lines[0]?.[0] !== lines[1]?.[0];
  const row = (text: string, index: number): TemplateResult => {
    const content = withDifference(text, (isReplacement ? texts[1 - index] : undefined) ?? text);
    return lines[index]?.startsWith("+")
      ? html`<ins><span class="sign">+</span><code>${content}</code></ins>`
      : html`<del><span class="sign">−</span><code>${content}</code></del>`;
  };
  const rest = lines.length - MOST_LINES;
  return html`<div class="diff">
    ${texts.slice(0, MOST_LINES).map(row)}
    ${rest > 0 ? html`<p class="muted">and ${counted(rest, "more line")}</p>` : nothing}
  </div>`;
}

export const diffStyles = css`
  .diff > * {
    display: flex;
    padding: 0 10px;
    line-height: 20px;
    text-decoration: none;
  }

  .diff del {
    --mark: color-mix(in srgb, var(--fail) 22%, transparent);
    background: var(--fail-soft);
  }

  .diff ins {
    --mark: color-mix(in srgb, var(--added) 24%, transparent);
    background: var(--added-soft);
  }

  .diff code {
    min-width: 0;
    max-height: 80px;
    overflow: hidden;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    tab-size: 2;
  }

  .sign {
    flex: none;
    width: 28px;
    margin-right: 12px;
    color: var(--text-muted);
    text-align: right;
    user-select: none;
  }
`;
