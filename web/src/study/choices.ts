/** The Study view's toolbar controls. */
import { type TemplateResult, html } from "lit";
import { live } from "lit/directives/live.js";
import type { ShownTechniques, Evaluation } from "../../../pkg/generated/engine.js";
import { icon } from "../ui/icons.ts";
import "../ui/popover.ts";
import type { Settings } from "./worker.ts";

/** Which techniques are shown, and against which. Changing these reads nothing again. */
export function techniqueControls(
  { bugs, techniques, references }: Evaluation,
  change: (techniques: ShownTechniques) => void,
): TemplateResult {
  const measured = [...new Set(bugs.flatMap(({ ranks }) => Object.keys(ranks)))].sort();
  const show = (techniques: string[]): void =>
    change({ techniques, references: references.filter((id) => techniques.includes(id)) });
  const checkbox = (id: string): TemplateResult => {
    const isShown = techniques.includes(id);
    const toggle = (): void =>
      show(isShown ? techniques.filter((other) => other !== id) : [...techniques, id]);
    return html`<label
      ><input
        type="checkbox"
        .checked=${isShown}
        ?disabled=${isShown && techniques.length === 1}
        @change=${toggle}
      />${id}</label
    >`;
  };
  return html`<fl-popover label="Techniques to compare" width="560">
      <button slot="trigger" class="button">
        Techniques <span class="badge">${techniques.length}</span>${icon("down")}
      </button>
      <div class="techniques"><div>${measured.map(checkbox)}</div></div>
      <div class="shortcuts">
        <button class="link" @click=${() => show(measured)}>Show all</button>
        <button class="link" @click=${() => show(references)}>Only the reference</button>
      </div>
    </fl-popover>
    ${select("Reference", techniques, references[0], (id) => change({ techniques, references: [id] }))}`;
}

/** What is measured. Changing these reads the bugs again. */
export function settingsControls(settings: Settings, change: (settings: Settings) => void): TemplateResult {
  const { level, dstarAtZero, perFailingTest = false } = settings;
  return html`${select("Level", ["function", "statement", "file"], level, (level) => change({ ...settings, level }))}
    ${select("DStar at zero", ["infinity", "zero", "numerator"], dstarAtZero, (dstarAtZero) => change({ ...settings, dstarAtZero }))}
    <label>
      <input
        type="checkbox"
        .checked=${perFailingTest}
        @change=${() => change({ ...settings, perFailingTest: !perFailingTest })}
      />
      One failing test at a time
    </label>`;
}

function select<const T extends string>(
  label: string,
  values: T[],
  chosen: T | undefined,
  choose: (value: T) => void,
): TemplateResult {
  return html`<label>
    <span class="muted">${label}</span>
    <select @change=${(event: Event) => choose((event.target as HTMLSelectElement).value as T)}>
      ${values.map((value) => html`<option value=${value} .selected=${live(value === (chosen ?? values[0]))}>${value}</option>`)}
    </select>
  </label>`;
}
