import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Diagnosis, Reason, SuspectLine as Suspect } from "../../../pkg/generated/engine.js";
import { spans } from "../state/cursor.ts";
import { clearFunction, clearLine } from "../state/edits.ts";
import { tracesOf } from "../ui/calls.ts";
import { commonIndent, diffStyles, editedLines, renderDiff } from "../ui/diff-lines.ts";
import { download } from "../ui/download.ts";
import "../ui/editor-link.ts";
import { isAnonymous, location, percent } from "../ui/format.ts";
import { type Line, renderLine, syntaxStyles, textOf } from "../ui/highlight.ts";
import { icon, iconButton } from "../ui/icons.ts";
import { withLineLinks } from "../ui/line-links.ts";
import { once, prose } from "../ui/parts.ts";
import { Query } from "../ui/query.ts";
import { sourceLines } from "../ui/source.ts";
import { StoreElement } from "../ui/store-element.ts";
import { suspectStyles } from "./suspect.styles.ts";

const MOST_LINES = 5;
/** Of a value in a reason, in characters. The trace has the rest. */
const LONGEST_VALUE = 48;
/** The calls and results in a reason such as "The failing test called f(1) and got 2." */
const QUOTED_VALUE = /(?<=called |and got |which threw )(.+?)(?= and got |, which threw |\. A passing |\.$)/s;

/** One suspect of a diagnosis: where it is, its code, the reasons, and the edit that passes. */
@customElement("fl-suspect")
export class SuspectCard extends StoreElement {
  static override styles = [StoreElement.styles, syntaxStyles, diffStyles, suspectStyles];

  @property({ attribute: false }) diagnosis!: Diagnosis;
  @state() private copied?: string;

  /** The one on the selected line, or the likeliest in the selected element, or else the likeliest. */
  private get suspect(): Suspect | undefined {
    const { place, picked } = this.store.state;
    const selected = picked === undefined ? undefined : this.store.selected;
    const { suspects } = this.diagnosis;
    return (
      suspects.find(({ file, line }) => file === place?.file && line === place?.line) ??
      suspects.find(
        ({ file, line }) => file === selected?.file && (selected.line === null || spans(selected, line ?? 0)),
      ) ??
      suspects[0]
    );
  }

  private readonly source = new Query(
    this,
    () => [this.suspect?.file],
    async ({ session }, file) => ({ file, lines: await sourceLines(session, file) }),
  );

  override render(): TemplateResult {
    const { suspect, store } = this;
    const doubts = this.diagnosis.doubts.map(
      (doubt) => html`<p class="doubt">${icon("info")}<span>${prose(doubt)}</span></p>`,
    );
    if (!suspect)
      return html`<header><h3>No suspect</h3></header>
        ${doubts}`;
    const lines = this.source.value?.file === suspect.file ? this.source.value?.lines : undefined;
    const hasCode = store.snapshot?.session.hasSource(suspect.file);
    return html`${this.renderHeader(suspect)}
      <div class="body">
        ${hasCode || suspect.repair ? html`<div class="code">${this.renderCode(suspect, lines ?? [])}${this.renderRepair(suspect)}</div>` : nothing}
        <div class="why">
          <ul class="reasons" aria-label="Reasons">
            ${suspect.reasons.map((reason) => html`<li>${this.renderReason(reason, suspect)}</li>`)}
          </ul>
          ${doubts}
        </div>
        ${this.renderOthers(suspect)}
      </div>`;
  }

  private renderReason({ kind, text }: Reason, suspect: Suspect): unknown {
    if (kind !== "values") return withLineLinks(text, suspect.file, this.store);
    return html`${text.split(QUOTED_VALUE).map((part, index) => (index % 2 ? html`<code title=${part}>${shortened(part)}</code>` : part))}
      <button class="link" @click=${() => this.store.track(this.showCall(suspect))}>
        Show in the trace
      </button>`;
  }

  /** The suspect's last call, which is the nearest to the failure. */
  private async showCall({ functionId }: Suspect): Promise<void> {
    const { store } = this;
    if (!store.snapshot) return;
    const { byTest } = await tracesOf(store.snapshot.session);
    for (const { id: test } of this.diagnosis.tests) {
      const call = byTest.get(test)?.failing.calls.findLast((call) => call.function === functionId);
      if (call) return store.showTrace(test, call);
    }
  }

  private renderHeader(suspect: Suspect): TemplateResult {
    const { store } = this;
    const { file, line, confidence, probability } = suspect;
    const place = file != null && line != null ? { file, line } : undefined;
    return html`<header>
      <h3>
        ${place ? html`<button class="place clip start" title="Show the code" @click=${() => store.showLine(place)}><bdi>${location(suspect)}</bdi></button>` : nothing}
        ${suspect.function && (!place || !isAnonymous(suspect.function)) ? html`<span class="clip muted" title=${suspect.function}>${place ? "in" : ""} <span class="function">${suspect.function}</span></span>` : nothing}
      </h3>
      <span class="confidence" data-level=${confidence} title="The chance that the fix belongs here">
        ${confidence} <b>${percent(probability)}</b>
      </span>
      <span class="actions">
        ${place ? html`<fl-editor-link .store=${store} .place=${place}></fl-editor-link>` : nothing}
        <button
          class="button quiet"
          title="Rule this out, and weigh the others again"
          @click=${once(() => this.ruleOut(suspect))}
        >
          ${icon("cleared")} Not the bug
        </button>
      </span>
    </header>`;
  }

  /** In a run with no statements, a suspect is a whole function. */
  private ruleOut({ file, line, functionId, function: name }: Suspect): void {
    const { store } = this;
    const isLine = store.snapshot?.session.hasLevel("statement") || functionId == null;
    store.edit(
      isLine ? clearLine({ file: file ?? "", line: line ?? 0 }) : clearFunction(functionId, name ?? ""),
    );
  }

  /** The suspect's lines, with as much around them as there is room for. */
  private renderCode({ line, endLine, mark }: Suspect, lines: Line[]): unknown {
    if (!line) return nothing;
    const last = Math.min(endLine ?? line, line + MOST_LINES - 1);
    let first = Math.max(1, line - Math.ceil((MOST_LINES - (last - line + 1)) / 2));
    const shown = lines.slice(first - 1, first - 1 + MOST_LINES);
    const isBlank = (tokens?: Line): boolean => tokens !== undefined && textOf(tokens).trim() === "";
    for (; isBlank(shown[0]); first++) shown.shift();
    while (isBlank(shown.at(-1))) shown.pop();
    const indent = commonIndent(shown.map(textOf));
    const row = (tokens: Line, index: number): TemplateResult => {
      const number = first + index;
      const marks = mark?.line === number ? [{ from: mark.column, to: mark.endColumn }] : [];
      return html`<div class=${line <= number && number <= last ? "suspected" : ""}>
        <span class="sign">${number}</span><code>${renderLine(tokens, marks, indent)}</code>
      </div>`;
    };
    return shown.length > 0 ? html`<div class="listing">${shown.map(row)}</div>` : nothing;
  }

  private renderRepair({ repair }: Suspect): unknown {
    if (!repair) return nothing;
    const { diff } = repair;
    const copy = async (): Promise<void> => {
      await navigator.clipboard.writeText(diff);
      this.copied = diff;
    };
    return html`<div class="repair">
      <div class="caption">
        <span class="spacer">This edit passes the tests</span>
        <button
          class="button quiet"
          title="For git apply"
          ?hidden=${!isSecureContext}
          @click=${() => this.store.track(copy())}
        >
          ${icon(this.copied === diff ? "check" : "copy")}
          <span role="status">${this.copied === diff ? "Copied" : "Copy the diff"}</span>
        </button>
        ${iconButton("download", "Save the diff", () => download("faultlens.patch", diff))}
      </div>
      ${renderDiff(editedLines(diff))}
    </div>`;
  }

  private renderOthers(shown: Suspect): unknown {
    const { suspects } = this.diagnosis;
    if (suspects.length < 2) return nothing;
    const row = (suspect: Suspect): TemplateResult =>
      html`<button
        aria-pressed=${suspect === shown}
        title=${`${location(suspect)} in ${suspect.function}`}
        @click=${() => this.store.selectLine({ file: suspect.file ?? "", line: suspect.line ?? 1 })}
      >
        <b class="number">${percent(suspect.probability)}</b>
        <span class="clip start"><bdi>${location(suspect)}</bdi></span>
        <code class="clip muted">${suspect.code.trim() || suspect.function}</code>
      </button>`;
    const elsewhere = Math.max(0, 1 - suspects.reduce((sum, { probability }) => sum + probability, 0));
    return html`<div class="others" role="group" aria-label="Suspects">
      ${suspects.map(row)}
      <p class="muted"><span class="number">${percent(elsewhere)}</span> <span>Somewhere else</span></p>
    </div>`;
  }
}

function shortened(value: string): string {
  const characters = [...value];
  return characters.length > LONGEST_VALUE ? `${characters.slice(0, LONGEST_VALUE).join("")}…` : value;
}
