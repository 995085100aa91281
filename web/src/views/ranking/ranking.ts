import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { ref } from "lit/directives/ref.js";
import type { Ranked, Suspect } from "../../state/snapshot.ts";
import { heatColour } from "../../styles/tokens.ts";
import { counted, givesProbability, grouped, location, matcher, scoreText } from "../../ui/format.ts";
import { icon } from "../../ui/icons.ts";
import { memo } from "../../ui/memo.ts";
import { faultBadge, placeholder, rankText, searchField } from "../../ui/parts.ts";
import { gridStyles, VirtualRows } from "../../ui/virtual-rows.ts";
import { type Column, columnsFor, countsFor, RANK } from "./columns.ts";
import { rankingStyles } from "./ranking.styles.ts";
import { RankedView } from "../view.ts";

@customElement("fl-ranking")
export class RankingView extends RankedView {
  static override styles = [RankedView.styles, gridStyles, rankingStyles];

  @state() private search = "";
  @state() private column = RANK;
  @state() private reversed = false;
  private readonly rows = new VirtualRows(this, 32);
  private shown: Suspect[] = [];
  /** What was picked when the list was last drawn. */
  private followed?: number;

  private readonly arrange = memo((all: Suspect[], search: string, column: Column, reversed: boolean) => {
    const matches = matcher(search);
    const found = search ? all.filter((suspect) => matches(`${suspect.name} ${location(suspect)}`)) : all;
    return found.toSorted((a, b) => (reversed ? column.order(b, a) : column.order(a, b)));
  });

  private get position(): number {
    const { selected } = this.store;
    return selected ? this.shown.indexOf(selected) : -1;
  }

  protected override forgetIds(): void {
    this.followed = this.store.state.picked;
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.store.set({ listed: undefined });
  }

  /** Keeps the selection among the rows that are shown, so that no key acts on a hidden one. */
  protected override willUpdate(changed: PropertyValues): void {
    const { store } = this;
    const { ranked } = store.snapshot ?? {};
    if (!ranked || !this.isConnected) return;
    const list = (): Suspect[] => this.arrange(ranked.suspects, this.search, this.column, this.reversed);
    const picked = ranked.byId.get(store.state.picked ?? -1);
    const pickedElsewhere = !changed.has("search") && picked?.id !== this.followed;
    if (picked && pickedElsewhere && !list().includes(picked)) this.search = "";
    this.shown = list();
    if (store.state.listed !== this.shown) store.set({ listed: this.shown });
    if (this.shown[0] && this.position < 0) store.select(this.shown[0].id);
    this.followed = store.state.picked;
  }

  protected override updated(): void {
    if (this.revealed !== this.store.selected) this.rows.reveal(this.position);
    this.revealed = this.store.selected;
  }

  private sortBy(column: Column): void {
    this.reversed = column.key === this.column.key && !this.reversed;
    this.column = column;
    this.rows.reveal(0);
  }

  private keydown(event: KeyboardEvent): void {
    const target = this.shown[this.rows.navigate(event, this.position) ?? -1];
    if (target) this.store.select(target.id);
    else if (event.key === "Enter" && event.target === event.currentTarget && this.store.selected)
      this.store.show("code");
  }

  protected renderRanked({ suspects, level, technique }: Ranked): TemplateResult {
    const total = counted(suspects.length, level);
    const { passed = 0, failed = 0 } = this.store.snapshot?.summary.tests ?? {};
    // Room for the widest numbers, with a rank's tie marks.
    const widths = `--rank:${grouped(suspects.length).length * 8 + 34}px;--count:${grouped(passed + failed).length * 8}px`;
    return html`<div class="toolbar">
        ${searchField("Filter by name or path", this.search, (text) => (this.search = text), this.focusContent)}
        <span class="spacer"></span>
        <span class="muted" role="status"
          >${this.search ? `${grouped(this.shown.length)} of ${total}` : total}</span
        >
      </div>
      <div
        role="grid"
        class=${givesProbability(technique) ? "" : "symbols"}
        .style=${widths}
        aria-label="Ranking"
        tabindex="0"
        aria-rowcount=${this.shown.length + 1}
        aria-activedescendant=${this.rows.activeId(this.position) ?? nothing}
        ?hidden=${this.shown.length === 0}
        ${ref(this.rows.scroller)}
        @keydown=${this.keydown}
      >
        <div role="row" class="head" aria-rowindex="1">
          ${columnsFor(technique).map((column) => this.renderHeading(column, technique))}
        </div>
        ${this.rows.render(this.shown, (suspect, index) => this.renderRow(suspect, index, technique))}
      </div>
      ${this.shown.length === 0 ? placeholder("No match", `No ${level} has these words in its name or path.`) : nothing}`;
  }

  private renderHeading(column: Column, technique: string): TemplateResult {
    const sorted = column.key === this.column.key;
    const descending = this.reversed !== Boolean(column.descending);
    const hasSymbol = !givesProbability(technique) && countsFor(technique).some((key) => key === column.key);
    return html`<div
      role="columnheader"
      class=${column.key}
      aria-sort=${sorted ? (descending ? "descending" : "ascending") : nothing}
    >
      <button title=${column.meaning ?? nothing} @click=${() => this.sortBy(column)}>
        ${column.label}${hasSymbol ? html` <code>${column.key}</code>` : nothing}${sorted && (column !== RANK || this.reversed) ? icon(descending ? "down" : "up") : nothing}
      </button>
    </div>`;
  }

  private renderRow(suspect: Suspect, index: number, technique: string): TemplateResult {
    const tiedWith = (offset: number): boolean => this.shown[index + offset]?.rank === suspect.rank;
    const tie = `${tiedWith(-1) ? "tie-above" : ""} ${tiedWith(1) ? "tie-below" : ""}`;
    return html`<div
      role="row"
      id="row-${index}"
      class=${suspect.ef === 0 ? "muted" : ""}
      aria-rowindex=${index + 2}
      aria-selected=${suspect === this.store.selected}
      @click=${() => this.store.select(suspect.id)}
      @dblclick=${() => this.store.show("code")}
    >
      <div
        role="gridcell"
        class="rank ${tie}"
        title=${suspect.tied > 1 ? `${grouped(suspect.tied)} tie and share the mean of their places` : nothing}
      >
        ${rankText(suspect)}
      </div>
      <div role="gridcell" class="score">
        <span class="number">${scoreText(suspect.score, technique)}</span>
        <span class="bar"
          ><span .style=${`width:${suspect.heat * 100}%;background:${heatColour(suspect.heat)}`}></span
        ></span>
      </div>
      <div role="gridcell" class="name">
        <span class="clip mono" title=${suspect.name}>${suspect.name}</span>${faultBadge(suspect)}
      </div>
      <div role="gridcell" class="location clip start muted" title=${location(suspect)}>
        <bdi>${location(suspect)}</bdi>
      </div>
      ${countsFor(technique).map((key) => html`<div role="gridcell" class="${key} ${suspect[key] ? "" : "zero"}">${grouped(suspect[key])}</div>`)}
    </div>`;
  }
}
