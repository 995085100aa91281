import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Arm, Call, Element, TestCount, Trial, Values } from "../../../../pkg/generated/engine.js";
import { spans } from "../../state/cursor.ts";
import { failsForCause } from "../../state/snapshot.ts";
import { callStyles, renderCall, type Traces, tracesOf } from "../../ui/calls.ts";
import { diffStyles, renderDiff } from "../../ui/diff-lines.ts";
import { brief, counted, grouped, scoreText } from "../../ui/format.ts";
import { textOf } from "../../ui/highlight.ts";
import { icon, iconButton } from "../../ui/icons.ts";
import { outcomeMark, prose, swatch } from "../../ui/parts.ts";
import { Query } from "../../ui/query.ts";
import { StoreElement } from "../../ui/store-element.ts";
import { lineDetailsStyles } from "./line-details.styles.ts";
import type { Listing } from "./listing.ts";
import { armText, onlyFailingTook, passesAll, stretchOf, trialText } from "./notes.ts";

const MOST_STATEMENTS = 4;
const MOST_TESTS = 100;
/** Of one function in one test. The Trace view has the rest. */
const MOST_CALLS = 8;

/** All that the run knows about one line: values, what was tried, its arms, the change, and the tests that ran it. */
@customElement("fl-line-details")
export class LineDetails extends StoreElement {
  static override styles = [StoreElement.styles, callStyles, diffStyles, lineDetailsStyles];

  @property({ attribute: false }) listing!: Listing;
  @property({ attribute: false }) line = 0;

  private readonly answer = new Query(
    this,
    () => [this.listing, this.line],
    async ({ session }, listing, line) => {
      const suspects = listing.byLine.get(line)?.slice(0, MOST_STATEMENTS) ?? [];
      const parts = suspects.map(async (suspect) => ({
        suspect,
        explanation: await session.run.explain(suspect.id, listing.options),
      }));
      return { listing, line, parts: await Promise.all(parts), traces: await tracesOf(session) };
    },
  );

  override render(): unknown {
    if (!this.answer.value) return nothing;
    const { listing, line, parts, traces } = this.answer.value;
    const { hunk, arms = [], trials = [] } = listing.notes.get(line) ?? {};
    const today = hunk ? listing.lines.slice(hunk.line - 1, hunk.line - 1 + hunk.added).map(textOf) : [];
    const edited = [...(hunk?.removed ?? []).map((text) => `-${text}`), ...today.map((text) => `+${text}`)];
    const text = textOf(listing.lines[line - 1] ?? []);
    return html`<div role="region" aria-label="Line ${line}" tabindex="0">
        ${this.renderValues(traces, listing.path, line)}
        ${section(
          "tried",
          `Tried on line ${line}`,
          trials.map((trial) => renderTrial(trial, text, trials)),
        )}
        ${section(
          "arms",
          "Branches",
          arms.map((arm, index) => renderArm(arm, text, arms[index - 1])),
        )}
        ${
          hunk
            ? html`<section class="change">
                <h3>Changed${listing.since ? ` since ${listing.since}` : ""}</h3>
                ${renderDiff(edited)}
              </section>`
            : nothing
        }
        ${parts.length === 0 ? html`<section><h3>Line ${line} has no ranked code.</h3></section>` : nothing}
        ${parts.map(
          ({ suspect, explanation: { level, technique, summary, failing, passing } }) =>
            html`<section class="tests">
              <h3>
                ${swatch(suspect.heat)} Line
                ${line}${parts.length > 1 ? `, column ${(suspect.column ?? 0) + 1}` : ""}
              </h3>
              <p class="muted">
                ${prose(summary)} The ${level} scores ${scoreText(suspect.score, technique)}, rank
                ${grouped(suspect.rank)}.
              </p>
              <ul>
                ${this.renderTests(failing, true)}${this.renderTests(passing, false)}
              </ul>
            </section>`,
        )}
      </div>
      ${iconButton("cross", "Close", () => this.dispatchEvent(new Event("close")))}`;
  }

  /** The calls of the innermost function around the line. */
  private renderValues({ byTest, functions }: Traces, path: string, line: number): unknown {
    const around = functions.filter((one: Element) => one.file === path && spans(one, line));
    const [inner] = around.sort((a, b) => (b.line ?? 0) - (a.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
    const id = inner ? functions.indexOf(inner) : -1;
    const entry = ({ test, like }: Values, call: Call): TemplateResult =>
      html`<li>
        <button
          title="Show in the trace of ${this.store.snapshot?.session.testName(test)}"
          @click=${() => this.store.showTrace(like ?? test, call)}
        >
          ${outcomeMark(like == null)}${renderCall(call, functions)}
        </button>
      </li>`;
    const { snapshot } = this.store;
    const traces = [...byTest.values()].filter(
      ({ failing }) => snapshot && failsForCause(snapshot, failing.test),
    );
    const tests = [
      ...traces.map(({ failing }) => failing),
      ...traces.flatMap(({ passing }) => passing ?? []),
    ];
    const seen = new Set<string>();
    const entries = tests.flatMap((values) => {
      const isNew = (call: Call): boolean => {
        const key = JSON.stringify([values.like == null, call.arguments, call.result, call.threw]);
        return !seen.has(key) && Boolean(seen.add(key));
      };
      // The last calls are the nearest to the failure.
      const calls = values.calls.filter((call) => call.function === id && isNew(call));
      const left = calls.length - MOST_CALLS;
      const note = (text: string): TemplateResult => html`<li class="muted">${text}</li>`;
      return [
        ...(left > 0 ? [note(`${counted(left, "earlier call")} in the trace`)] : []),
        ...calls.slice(-MOST_CALLS).map((call) => entry(values, call)),
        ...(values.truncated && calls.length > 0 ? [note("The test made more calls than were kept")] : []),
      ];
    });
    return section("values", "Values", entries);
  }

  private renderTests(tests: TestCount[], failing: boolean): TemplateResult {
    const item = ({ test, count }: TestCount): TemplateResult =>
      html`<li>
        <button @click=${() => this.store.showTest(test)}>
          ${outcomeMark(failing)}<span class="clip">${this.store.snapshot?.session.testName(test)}</span
          ><span class="muted">${brief(count)}×</span>
        </button>
      </li>`;
    const rest = tests.length - MOST_TESTS;
    return html`${tests.slice(0, MOST_TESTS).map(item)}${rest > 0 ? html`<li class="muted">and ${counted(rest, "more test")}</li>` : nothing}`;
  }
}

function section(name: string, title: string, items: TemplateResult[]): unknown {
  return items.length === 0
    ? nothing
    : html`<section class=${name}>
        <h3>${title}</h3>
        <ul>
          ${items}
        </ul>
      </section>`;
}

/** Where several read the same, such as "Without this entry", each also shows its part of the line. */
function renderTrial(trial: Trial, line: string, all: Trial[]): TemplateResult {
  const [place] = trial.places;
  const isAmbiguous = all.some((other) => other !== trial && other.text === trial.text);
  const part = place && line.slice(place.column, place.endLine === place.line ? place.endColumn : undefined);
  return html`<li class=${trial.passing.length === 0 ? "muted" : ""}>
    <span class=${passesAll(trial) ? "pass" : "muted"}>${icon(passesAll(trial) ? "check" : "aside")}</span>
    <span>${isAmbiguous ? html`<code>${part}</code>: ` : nothing}${prose(trialText(trial))}</span>
  </li>`;
}

function renderArm(arm: Arm, line: string, previous?: Arm): TemplateResult {
  const { from, to } = stretchOf(arm);
  const sharesCode = previous?.column === arm.column && previous.endColumn === arm.endColumn;
  return html`<li>
    ${sharesCode ? nothing : html`<code class="clip">${line.slice(from, to)}</code>`}
    <p class=${onlyFailingTook(arm) ? "fail" : "muted"}>
      ${grouped(arm.failing)} failing and ${counted(arm.passing, "passing test")} had ${armText(arm)}
    </p>
  </li>`;
}
