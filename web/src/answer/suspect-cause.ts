/** The parts of an answer's card that are about its cause as a whole. */
import { css, html, nothing, type TemplateResult } from "lit";
import type { Cause, Confidence, Diagnosis, Place } from "../../../pkg/generated/engine.js";
import type { Store } from "../state/store.ts";
import "../ui/editor-link.ts";
import { counted, location, percent } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";

const EXPECTATIONS_SHOWN = 4;

export function renderChance(
  { confidence, probability }: { confidence: Confidence; probability: number },
  title: string,
): TemplateResult {
  return html`<span class="confidence" data-level=${confidence} title=${title}>
    ${confidence} <b>${percent(probability)}</b>
  </span>`;
}

export function renderHeadline({ cause, isAtLine }: Diagnosis): TemplateResult {
  const hasChance = !isAtLine && cause.kind !== "unknown";
  return html`<div class="headline">
    <p>${cause.text}</p>
    ${hasChance ? renderChance(cause, "The chance that this is the cause") : nothing}
  </div>`;
}

/** A link to the code if the run has it, and else to the editor. */
export function renderPlace(place: Pick<Place, "file" | "line">, store: Store): TemplateResult {
  const text = html`<bdi>${location(place)}</bdi>`;
  return store.snapshot?.session.hasSource(place.file)
    ? html`<button class="place clip start" title="Show the code" @click=${() => store.showLine(place)}>
        ${text}
      </button>`
    : html`<span class="place clip start">${text}</span>`;
}

/** Where to look, for a cause that is no line of code. */
export function renderPlaces({ places }: Cause, store: Store): unknown {
  const row = (place: Place): TemplateResult =>
    html`<li>
      ${renderPlace(place, store)}<code class="clip muted">${place.code.trim()}</code>
      <fl-editor-link .store=${store} .place=${place}></fl-editor-link>
    </li>`;
  return places.length > 0
    ? html`<ul class="places" aria-label="Places">
        ${places.map(row)}
      </ul>`
    : nothing;
}

/** What to do: the advice, what to update if the change was meant, and other causes to keep in mind. */
export function renderNextSteps({ cause, expectations, suspects, otherCauses }: Diagnosis): unknown {
  const isChange = cause.kind === "code" && suspects.some(({ changed }) => changed);
  const lead = isChange ? "If the change was not meant, undo it. If it was" : "If the new results are right";
  const rest = expectations.length - EXPECTATIONS_SHOWN;
  const commands = [...new Set(expectations.flatMap(({ command }) => command ?? []))].slice(
    0,
    EXPECTATIONS_SHOWN,
  );
  const ways = html`<div class="step">
    <p>${lead}, update what the tests expect:</p>
    <ul aria-label="Expectations">
      ${expectations.slice(0, EXPECTATIONS_SHOWN).map((place) => html`<li class="mono">${location(place)}</li>`)}
      ${rest > 0 ? html`<li class="muted">and ${counted(rest, "more place")}</li>` : nothing}
      ${commands.map((command) => html`<li><code class="command">${command}</code></li>`)}
    </ul>
  </div>`;
  return [
    cause.advice ? html`<p class="step">${cause.advice}</p>` : nothing,
    expectations.length > 0 ? ways : nothing,
    otherCauses.map(
      ({ text, probability }) =>
        html`<p class="doubt">${icon("info")}<span>Or else (${percent(probability)}): ${text}</span></p>`,
    ),
  ];
}

export const causeStyles = css`
  .headline {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 10px;
    min-height: 28px;
  }

  .headline p {
    flex: 1 1 260px;
    font-size: 15px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }

  .places {
    display: grid;
    grid-template-columns: fit-content(50%) minmax(0, 1fr) auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  .places li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: center;
    column-gap: 14px;
    padding: 2px 2px 2px 10px;
  }

  .places li + li {
    border-top: 1px solid var(--line);
  }

  .step:not(:first-child) {
    margin-top: 8px;
  }

  .step li {
    margin-top: 2px;
    font-size: 12px;
  }

  .command {
    padding: 1px 6px;
    border-radius: var(--radius);
    background: var(--surface-sunken);
    user-select: all;
  }
`;
