import { css, html, nothing, type TemplateResult } from "lit";
import type { FailingTest } from "../../../pkg/generated/engine.js";
import { fromFirstDifference, gistOf } from "./error-text.ts";
import { counted } from "./format.ts";
import { withDifference } from "./parts.ts";

/** Values up to this long stand beside their labels. Longer ones need the whole width. */
const SHORT_VALUE = 28;
/** A longer message can be unfolded, with its own line breaks. */
const GIST_LINES = 6;

/** A test's error in brief, with expected against actual. */
export function renderError({ error, summary, expected, actual, difference }: FailingTest): unknown {
  // Previews are equal if they were cut short or only identity differs, and then the message says more.
  const differ = expected != null && actual != null && expected !== actual;
  const values = differ ? fromFirstDifference(expected, actual) : undefined;
  if (!error && !values) return nothing;
  const value = (label: string, whole: string | null, text: string, other: string): TemplateResult =>
    html`<dt>${label}</dt>
      <dd class="mono ${label.toLowerCase()}" title=${whole ?? ""}>${withDifference(text, other)}</dd>`;
  return html`<div class="error">
    ${error ? html`<p class="mono" title=${error}>${gistOf(summary, Boolean(values))}</p>` : nothing}
    ${
      values
        ? html`<dl class=${values.some(({ length }) => length > SHORT_VALUE) ? "long" : ""}>
            ${value("Expected", expected, ...values)} ${value("Actual", actual, values[1], values[0])}
          </dl>`
        : nothing
    }
    ${difference ? html`<p>${difference}</p>` : nothing} ${renderWhole(error)}
  </div>`;
}

function renderWhole(error: string): unknown {
  const lines = error.trim().split("\n").length;
  if (lines <= GIST_LINES) return nothing;
  return html`<details>
    <summary>All ${counted(lines, "line")}</summary>
    <pre class="whole" tabindex="0">${error.trim()}</pre>
  </details>`;
}

export const errorStyles = css`
  .error {
    padding: 6px 9px;
    border-radius: var(--radius);
    background: var(--fail-soft);
  }

  .error .mono {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    overflow: hidden;
    overflow-wrap: anywhere;
  }

  .error:not(:has(dl)) p.mono {
    -webkit-line-clamp: ${GIST_LINES};
  }

  .error:has(details[open]) p.mono {
    display: none;
  }

  .error summary {
    color: var(--text-muted);
    font-size: 12px;
    line-height: 24px;
    cursor: pointer;
  }

  .error .whole {
    max-height: 260px;
    overflow: auto;
    font: 12px / 18px var(--mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .error dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: 1px 10px;
  }

  .error .long {
    grid-template-columns: minmax(0, 1fr);
    word-break: break-all;
  }

  .error p + dl {
    margin-top: 5px;
    padding-top: 5px;
    border-top: 1px solid color-mix(in srgb, var(--fail) 18%, transparent);
  }

  .error dl + p {
    margin-top: 4px;
  }

  .error dt {
    color: var(--text-muted);
    font-size: 12px;
  }

  .expected {
    --mark: color-mix(in srgb, var(--added) 22%, var(--surface));
  }

  .actual {
    --mark: color-mix(in srgb, var(--fail) 26%, var(--surface));
  }
`;
