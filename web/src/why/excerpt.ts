import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Element } from "../../../pkg/generated/engine.js";
import { commonIndent } from "../ui/diff-lines.ts";
import { renderLine, syntaxStyles, textOf } from "../ui/highlight.ts";
import { Query } from "../ui/query.ts";
import { StoreElement } from "../ui/store-element.ts";
import { hottestLine, lineShade, listingOf } from "../views/code/listing.ts";

const MOST_LINES = 9;

/** The lines of an element around its most suspicious one, if the run has its source. */
@customElement("fl-excerpt")
export class Excerpt extends StoreElement {
  static override styles = [
    StoreElement.styles,
    syntaxStyles,
    css`
      pre {
        margin-top: 10px;
        padding: 6px 0;
        border: 1px solid var(--line);
        border-radius: var(--radius);
        background: var(--surface);
        font-size: 11.5px;
        line-height: 18px;
        tab-size: 2;
        cursor: pointer;
      }

      pre > span {
        display: block;
        padding-right: 8px;
        overflow: hidden;
        text-overflow: ellipsis;
      }

      .number {
        display: inline-block;
        width: 36px;
        margin-right: 10px;
      }
    `,
  ];

  @property({ attribute: false }) code?: Element;
  /** The line to show in place of the most suspicious one. */
  @property({ attribute: false }) around?: number;
  private readonly listing = new Query(this, () => [this.code?.file], listingOf);

  override render(): unknown {
    const { value: listing } = this.listing;
    const { code } = this;
    if (!listing || listing.path !== code?.file || !code.line) return nothing;
    const last = Math.min(code.endLine ?? Infinity, listing.lines.length);
    const centred = (this.around ?? hottestLine(listing, code)) - Math.floor(MOST_LINES / 2);
    const first = Math.max(code.line, Math.min(centred, last + 1 - MOST_LINES));
    const lines = listing.lines.slice(first - 1, Math.min(last, first - 1 + MOST_LINES));
    const indent = commonIndent(lines.map(textOf));
    const shown = lines.map(
      (tokens, index) =>
        html`<span
          .style=${lineShade(listing, first + index)}
          @click=${() => this.store.showLine({ file: listing.path, line: first + index })}
          ><span class="number muted">${first + index}</span>${renderLine(tokens, [], indent)}</span
        >`,
    );
    return shown.length === 0 ? nothing : html`<pre>${shown}</pre>`;
  }
}
