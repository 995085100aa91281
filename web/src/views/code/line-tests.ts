import { css, html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { TestCount } from "../../../../pkg/generated/engine.js";
import { brief, counted, grouped, scoreText } from "../../ui/format.ts";
import { iconButton } from "../../ui/icons.ts";
import { outcomeMark, swatch } from "../../ui/parts.ts";
import { Query } from "../../ui/query.ts";
import { StoreElement } from "../../ui/store-element.ts";
import type { Listing } from "./listing.ts";

const MOST_STATEMENTS = 4;
const MOST_TESTS = 100;

/** The tests that ran one line, for each statement on it. */
@customElement("fl-line-tests")
export class LineTests extends StoreElement {
  static override styles = [
    StoreElement.styles,
    css`
      :host > div {
        padding: 0 12px 8px;
        overflow: auto;
      }

      :host > .button {
        position: absolute;
        top: 4px;
        right: 12px;
      }

      h3 {
        padding: 9px 36px 5px 0;
        font-weight: 400;
      }

      h3 b {
        margin: 0 4px;
        color: var(--text);
        font-weight: 600;
      }

      li button {
        display: flex;
        align-items: center;
        gap: 7px;
        max-width: 100%;
        height: 24px;
      }

      li button:hover .clip {
        text-decoration: underline;
      }
    `,
  ];

  @property({ attribute: false }) listing!: Listing;
  @property({ attribute: false }) line = 0;

  private readonly answer = new Query(
    this,
    () => [this.listing, this.line],
    async ({ session }, { byLine, options }, line) => {
      const suspects = byLine.get(line)?.slice(0, MOST_STATEMENTS) ?? [];
      const parts = suspects.map(async (suspect) => ({
        suspect,
        explanation: await session.run.explain(suspect.id, options),
      }));
      return { line, parts: await Promise.all(parts) };
    },
  );

  override render(): unknown {
    if (!this.answer.value) return nothing;
    const { line, parts } = this.answer.value;
    return html`<div role="region" aria-label="Tests that ran line ${line}" tabindex="0">
        ${parts.length === 0 ? html`<h3><b>Line ${line}</b> has no ranked code.</h3>` : nothing}
        ${parts.map(
          ({ suspect, explanation: { level, summary, failing, passing } }) =>
            html`<h3>
                ${swatch(suspect.heat)}<b
                  >Line ${line}${parts.length > 1 ? `, column ${suspect.column}` : ""}</b
                >
                ${summary} The ${level} scores ${scoreText(suspect.score)}, rank ${grouped(suspect.rank)}.
              </h3>
              <ul>
                ${this.renderTests(failing, true)}${this.renderTests(passing, false)}
              </ul>`,
        )}
      </div>
      ${iconButton("cross", "Close", () => this.dispatchEvent(new Event("close")))}`;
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
