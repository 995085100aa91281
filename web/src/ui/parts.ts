/** Small pieces of markup that several views share. */
import { html, nothing, type TemplateResult } from "lit";
import type { Bundle } from "../../../pkg/generated/engine.js";
import type { Suspect } from "../state/snapshot.ts";
import type { Session } from "../state/session.ts";
import { heatColour } from "../styles/tokens.ts";
import { differingStretch } from "./difference.ts";
import { counted, grouped } from "./format.ts";
import { icon } from "./icons.ts";
import { fieldValue } from "./store-element.ts";

/** Outcomes differ in shape as well as in colour. */
export function outcomeMark(failing: boolean): TemplateResult {
  return html`<span
    class=${failing ? "fail" : "pass"}
    role="img"
    aria-label=${failing ? "failing" : "passing"}
    >${icon(failing ? "cross" : "check")}</span
  >`;
}

export function faultBadge(suspect: Suspect): TemplateResult | typeof nothing {
  return suspect.faulty
    ? html`<span class="badge fault" title="The fix changes this code">known fault</span>`
    : nothing;
}

/** `3`, or `=2.5` for a rank that several share. */
export function rankText({ rank, tied }: Suspect): string {
  return `${tied > 1 ? "=" : ""}${grouped(rank)}`;
}

export function swatch(heat: number): TemplateResult {
  return html`<span class="swatch" .style=${`background:${heatColour(heat)}`}></span>`;
}

export function heatLegend(): TemplateResult {
  return html`<span class="legend">Suspicion: low <span class="ramp"></span> high</span>`;
}

export function bundleName({ tests }: Bundle, session: Session, adjective: string): string {
  return tests.length === 1 ? session.testName(tests[0] ?? 0) : counted(tests.length, `${adjective} test`);
}

export function placeholder(title: string, text: unknown, action: unknown = nothing): TemplateResult {
  return html`<div class="placeholder">
    <h2>${title}</h2>
    <p>${text}</p>
    ${action}
  </div>`;
}

/** Passes over the second click of a double click, which would act on whatever has taken the first one's place. */
export function once(press: () => void): (event: MouseEvent) => void {
  return ({ detail }) => detail > 1 || press();
}

export function button(label: unknown, press: () => void): TemplateResult {
  return html`<button class="button" @click=${press}>${label}</button>`;
}

/** The engine's messages mark commands with backticks. */
export function prose(message: string): unknown[] {
  return message.split(/`([^`]*)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}

/** A text, with the part that differs from another marked. */
export function withDifference(text: string, other: string): unknown {
  const { from, to } = differingStretch(text, other);
  return from === to
    ? text
    : html`${text.slice(0, from)}<mark>${text.slice(from, to)}</mark>${text.slice(to)}`;
}

export interface Choice<T> {
  value: T;
  label: unknown;
  title?: string;
  disabled?: boolean;
}

export function segmented<T>(
  label: string,
  choices: Choice<T>[],
  current: T,
  choose: (value: T) => void,
): TemplateResult {
  return html`<div class="segmented" role="group" aria-label=${label}>
    ${choices.map(
      (choice) =>
        html`<button
          aria-pressed=${choice.value === current}
          title=${choice.title ?? nothing}
          ?disabled=${choice.disabled}
          @click=${() => choice.value === current || choose(choice.value)}
        >
          ${choice.label}
        </button>`,
    )}
  </div>`;
}

/** Escape clears the field, and Enter or the down arrow moves on to the results. */
export function searchField(
  label: string,
  value: string,
  change: (text: string) => void,
  leave: () => void,
): TemplateResult {
  const keydown = (event: KeyboardEvent): void => {
    if (!["Escape", "Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") change("");
    leave();
  };
  return html`<input
    type="search"
    class="search"
    aria-label=${label}
    placeholder=${label}
    spellcheck="false"
    .value=${value}
    @input=${(event: Event) => change(fieldValue(event))}
    @keydown=${keydown}
  />`;
}
