import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Suspect } from "../state/snapshot.ts";
import { renderLine, syntaxStyles } from "../ui/highlight.ts";
import { Query } from "../ui/query.ts";
import { StoreElement } from "../ui/store-element.ts";
import { lineShade, listingOf } from "../views/code/listing.ts";

const MOST_LINES = 9;

/** The first lines of a suspect, if the run has its source. */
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
        width: 30px;
        margin-right: 10px;
      }
    `,
  ];

  @property({ attribute: false }) suspect?: Suspect;
  private readonly listing = new Query(this, () => [this.suspect?.file], listingOf);

  override render(): unknown {
    const { value: listing } = this.listing;
    const { line: first, endLine, file } = this.suspect ?? {};
    if (!listing || listing.path !== file || !first) return nothing;
    const lines = listing.lines.slice(first - 1, Math.min(endLine ?? Infinity, first - 1 + MOST_LINES));
    const shown = lines.map(
      (line, index) =>
        html`<span .style=${lineShade(listing, first + index)}
          ><span class="number muted">${first + index}</span>${renderLine(line)}</span
        >`,
    );
    return lines.length === 0 ? nothing : html`<pre @click=${() => this.store.show("code")}>${shown}</pre>`;
  }
}
