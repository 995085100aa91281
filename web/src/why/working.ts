/** The arithmetic behind a score, for each family of techniques. */
import { css, html, nothing, type TemplateResult } from "lit";
import type { FlitsrStep, Signal, Working } from "../../../pkg/generated/engine.js";
import { brief, counted, grouped, percent, scoreText } from "../ui/format.ts";
import { prose } from "../ui/parts.ts";

export function renderWorking(working: Working): TemplateResult {
  switch (working.kind) {
    case "formula":
      return html`<p class="formula mono">
          ${working.definition}<br /><span class="muted">= ${working.filled}</span>
        </p>
        <ul class="working">
          ${working.terms.map(({ symbol, value, meaning }) => html`<li><code class="key">${symbol}</code><span class="muted">${meaning}</span><span class="number">${Number.isInteger(value) ? grouped(value) : brief(value)}</span></li>`)}
        </ul>`;
    case "flitsr":
      return html`<p>${working.definition}</p>
        <p class="muted">
          ${working.round === null ? `This is not one of them, so it ranks by the formula's own score, ${scoreText(working.plainScore)}. The picks:` : `This is one of them. FLITSR gives an order and no scores, so the number above only keeps that order: the formula scores it ${scoreText(working.plainScore)}. The picks${working.round > 1 ? ` of round ${working.round}` : ""}:`}
        </p>
        <ol class="working">
          ${working.steps.map(renderPick)}
        </ol>`;
    case "graph":
      return html`<ol class="working">
        ${working.steps.map(
          ({ step, title, detail, value }) =>
            html`<li>
              <span class="step">${step}</span><span>${title} <small>${detail}</small></span
              ><span class="number">${value === null ? nothing : brief(value)}</span>
            </li>`,
        )}
      </ol>`;
    case "sequences":
      return html`<p>${working.definition}</p>
        <p class="muted">
          ${counted(working.total, "sequence")}${working.total > working.sequences.length ? `, the top ${working.sequences.length} shown` : ""}
        </p>
        <ol class="working">
          ${working.sequences.map(
            ({ names, hits, score }) =>
              html`<li>
                <span class="whole"
                  ><code>${names.join(", ")}</code>
                  <small>in ${grouped(hits.ef)} failing and ${counted(hits.ep, "passing test")}</small></span
                ><span class="number">${scoreText(score)}</span>
              </li>`,
          )}
        </ol>`;
    case "combined":
      return renderSum(working);
  }
}

function renderPick({ name, alike, hits, score, kept, isOwn }: FlitsrStep, index: number): TemplateResult {
  const left = `${counted(hits.ef + hits.nf, "failing test")}${index > 0 ? " left" : ""}`;
  return html`<li aria-current=${isOwn}>
    <span class="step">${index + 1}</span>
    <span
      ><code>${name}</code>${alike > 0 ? ` and ${grouped(alike)} with the same tests` : ""}
      <small
        >explains ${grouped(hits.ef)} of ${left}${kept ? "" : "; not needed, since later picks do too"}</small
      ></span
    ><span class="number">${scoreText(score)}</span>
  </li>`;
}

function renderSum({ line, signals, sum, probability }: Working & { kind: "combined" }): TemplateResult {
  if (signals.length === 0) return html`<p class="muted">No failing test runs it.</p>`;
  const subject = line === null ? "it" : `line ${line}`;
  return html`<ul class="working">
    ${signals.map((signal) => renderSignal(signal))}
    <li>
      <span class="whole">Sum</span>
      <span class="number">${brief(sum)}</span>
      <small>Against the sums of all other suspects, that gives ${subject} ${percent(probability)}.</small>
    </li>
  </ul>`;
}

function renderSignal({ name, text, value, weight, term }: Signal): TemplateResult {
  return html`<li>
    <span class="whole">${name} <span class="muted">${brief(value)} × ${brief(weight)}</span></span>
    <span class="number">${term < 0 ? "" : "+"}${brief(term)}</span>
    <small>${prose(text)}</small>
  </li>`;
}

export const workingStyles = css`
  .formula {
    margin-bottom: 6px;
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    line-height: 1.6;
    overflow-wrap: anywhere;
  }

  p:has(+ ol.working) {
    margin: 6px 0 4px;
  }

  .working {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
  }

  .working li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: baseline;
    column-gap: 10px;
    padding: 3px 0;
    overflow-wrap: anywhere;
  }

  .working small {
    display: block;
    grid-column: 1 / -1;
    color: var(--text-muted);
    font-size: 12px;
  }

  .working small::first-letter {
    text-transform: uppercase;
  }

  .whole {
    grid-column: span 2;
  }

  .step {
    width: 18px;
    border-radius: 50%;
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 11px;
    font-weight: 600;
    line-height: 18px;
    text-align: center;
  }

  [aria-current="true"] > .step {
    background: var(--accent);
    color: var(--on-accent);
  }
`;
