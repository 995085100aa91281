import { css, html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { FailingTest } from "../../../pkg/generated/engine.js";
import { errorStyles, renderError } from "../ui/error.ts";
import { counted, location } from "../ui/format.ts";
import { outcomeMark, prose } from "../ui/parts.ts";
import { StoreElement } from "../ui/store-element.ts";

const LISTED_AT_FIRST = 3;
const LISTED_MORE = 20;

/** The tests that fail for one cause. The first shows its error; the others open on a click. */
@customElement("fl-failures")
export class Failures extends StoreElement {
  static override styles = [
    StoreElement.styles,
    errorStyles,
    css`
      :host {
        padding: 0 14px 10px;
      }

      li {
        display: grid;
        grid-template-columns: 23px minmax(0, 1fr);
        padding: 2px 0;
      }

      li > :not(:first-child) {
        grid-column: 2;
      }

      li > :first-child {
        line-height: 24px;
      }

      .name {
        padding: 3px 0;
        line-height: 18px;
      }

      .name:hover {
        text-decoration: underline;
      }

      [aria-expanded="true"] {
        font-weight: 500;
      }

      .lines {
        display: -webkit-box;
        -webkit-box-orient: vertical;
        -webkit-line-clamp: 3;
        overflow: hidden;
        overflow-wrap: anywhere;
      }

      [aria-expanded="false"] .lines {
        -webkit-line-clamp: 1;
      }

      .error {
        margin-top: 3px;
      }

      .note {
        margin-top: 4px;
      }

      .where,
      .more {
        justify-self: start;
        max-width: 100%;
        min-height: 24px;
        font-size: 12px;
        font-weight: 400;
      }

      .more {
        margin-left: 23px;
      }
    `,
  ];

  @property({ attribute: false }) tests: FailingTest[] = [];
  @state() private opened?: number;
  @state() private listed = LISTED_AT_FIRST;

  override render(): TemplateResult {
    const open = this.tests.find(({ id }) => id === this.opened) ?? this.tests[0];
    const rest = this.tests.length - this.listed;
    return html`<ul>
        ${this.tests.slice(0, this.listed).map((test) => this.renderTest(test, test === open))}
      </ul>
      ${rest > 0 ? html`<button class="link more" @click=${() => (this.listed += LISTED_MORE)}>and ${counted(rest, "more test")}</button>` : nothing}`;
  }

  private renderTest(test: FailingTest, open: boolean): TemplateResult {
    const where = html`<button
      class="link where clip start"
      title="Show this test"
      @click=${() => this.store.showTest(test.id)}
    >
      <bdi>${location(test) || "Show this test"}</bdi>
    </button>`;
    return html`<li>
      ${outcomeMark(true)}
      <button class="name" title=${test.name} aria-expanded=${open} @click=${() => (this.opened = test.id)}>
        <span class="lines">${test.name}</span>
      </button>
      ${open ? [renderError(test), test.note ? html`<p class="note">${prose(test.note)}</p>` : nothing, where] : nothing}
    </li>`;
  }
}
