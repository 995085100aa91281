import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { ref } from "lit/directives/ref.js";
import type { Bundle } from "../../../pkg/generated/engine.js";
import type { Session } from "../state/session.ts";
import { type Ranked, sliceOf, type Suspect } from "../state/snapshot.ts";
import { heatColour } from "../styles/tokens.ts";
import { baseName, brief, grouped, isAnonymous, location } from "../ui/format.ts";
import { icon, iconButton } from "../ui/icons.ts";
import { bundleName, outcomeMark } from "../ui/parts.ts";
import { Query } from "../ui/query.ts";
import { Size } from "../ui/size.ts";
import { gridStyles, VirtualRows } from "../ui/virtual-rows.ts";
import { CELL, HEADER, matrixStyles } from "./matrix.styles.ts";
import { RankedView } from "./view.ts";

/** The count from which a cell has its full colour. */
const DARKEST_AT = 100;
/** Up to this many failing tests each have a row from the start. */
const UNFOLDED_FAILURES = 12;

interface Row {
  bundle: Bundle;
  failing: boolean;
  open?: boolean;
  nested?: boolean;
}

/** Tests by suspects as a heat map, a page of suspects at a time. */
@customElement("fl-matrix")
export class MatrixView extends RankedView {
  static override styles = [RankedView.styles, gridStyles, matrixStyles];

  /** The first test of the bundle that is open. */
  @state() private opened?: number;
  @state() private cursor = 0;
  private readonly rows = new VirtualRows(this, CELL, HEADER);
  private readonly size = new Size(this);

  protected override forgetIds(): void {
    this.opened = undefined;
  }

  private get labelWidth(): number {
    return Math.round(Math.max(150, Math.min(420, this.size.width * 0.3)));
  }

  private get pageSize(): number {
    return Math.max(1, Math.min(60, Math.floor((this.size.width - this.labelWidth - 70) / CELL)));
  }

  /** The page follows the selection. */
  private get start(): number {
    const { selected, snapshot } = this.store;
    const position = (selected && snapshot?.ranked?.suspects.indexOf(selected)) ?? 0;
    return Math.max(0, position - (position % this.pageSize));
  }

  private readonly table = new Query(
    this,
    () => [this.size.width > 0, this.start, this.pageSize, this.opened],
    async ({ session, ranked, summary }, measured, start, size, opened) => {
      if (!ranked || !measured) return undefined;
      const suspects = ranked.suspects.slice(start, start + size);
      const slice = sliceOf(ranked, suspects);
      const grid = await session.run.grid(slice);
      if (summary.tests.failed <= UNFOLDED_FAILURES)
        grid.failing = await session.run.unfolded(
          slice,
          grid.failing.flatMap(({ tests }) => tests),
        );
      const rowsOf = async (bundle: Bundle, failing: boolean): Promise<Row[]> => {
        const open = bundle.tests.length > 1 ? bundle.tests[0] === opened : undefined;
        const members = open ? await session.run.unfolded(slice, bundle.tests) : [];
        return [{ bundle, failing, open }, ...members.map((bundle) => ({ bundle, failing, nested: true }))];
      };
      const rows = await Promise.all([
        ...grid.failing.map((bundle) => rowsOf(bundle, true)),
        ...grid.passing.map((bundle) => rowsOf(bundle, false)),
      ]);
      return { session, start, suspects, rows: rows.flat() };
    },
  );

  private activate({ bundle: { tests }, open }: Row): void {
    if (open === undefined) this.store.showTest(tests[0] ?? 0);
    else this.opened = open ? undefined : tests[0];
  }

  private keydown(event: KeyboardEvent): void {
    const row = this.table.value?.rows[this.cursor];
    this.cursor = this.rows.navigate(event, this.cursor) ?? this.cursor;
    if (event.key === "Enter" && row) this.activate(row);
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.preventDefault();
    this.store.step(event.key === "ArrowRight" ? 1 : -1);
  }

  protected renderRanked(ranked: Ranked): TemplateResult {
    const { session, start = 0, suspects = [], rows = [] } = this.table.value ?? {};
    const turn = (name: "back" | "forward", label: string, to: number): TemplateResult => {
      const first = ranked.suspects[to];
      return iconButton(name, label, () => this.store.select(first?.id ?? 0), !first);
    };
    const columns = `--columns:${this.labelWidth}px repeat(${suspects.length},${CELL}px)`;
    return html`<div class="toolbar">
        <span class="pager">
          ${turn("back", "Previous suspects", start - this.pageSize)}
          <span role="status"
            >Suspects ${grouped(start + 1)}–${grouped(start + suspects.length)} of
            ${grouped(ranked.suspects.length)}</span
          >
          ${turn("forward", "Next suspects", start + this.pageSize)}
        </span>
        <span class="spacer"></span>
        <span class="legend"
          >${ranked.weights === "stacks" ? "In stacks" : "Times run"}:
          ${[1, 10, 100].map((count) => html`<span class="swatch" .style=${shade(count, false)}></span>${count}${count === DARKEST_AT ? "+" : ""}`)}</span
        >
      </div>
      <div
        role="grid"
        aria-label="Tests by suspects"
        tabindex="0"
        aria-rowcount=${rows.length + 1}
        aria-activedescendant=${this.rows.activeId(this.cursor) ?? nothing}
        .style=${columns}
        ${ref(this.rows.scroller)}
        ${ref(this.size.observe)}
        @keydown=${this.keydown}
      >
        <div role="row" class="head" aria-rowindex="1">
          <div role="columnheader" class="corner">Tests that ran the same suspects share a row</div>
          ${suspects.map((suspect) => this.renderHeading(suspect))}
        </div>
        ${session ? this.rows.render(rows, (row, index) => this.renderRow(row, index, suspects, session)) : nothing}
      </div>`;
  }

  private renderHeading(suspect: Suspect): TemplateResult {
    const { id, name, heat, faulty, rank } = suspect;
    const isNamed = this.store.snapshot?.ranked?.level === "function" && !isAnonymous(name);
    return html`<div
      role="columnheader"
      class="suspect ${faulty ? "faulty" : ""}"
      aria-selected=${id === this.store.selected?.id}
      title="${name}${faulty ? " (known fault)" : ""}
${location(suspect)}
Rank ${grouped(rank)}"
      .style=${`--heat:${heatColour(heat)}`}
      @click=${() => this.store.select(id)}
    >
      <span class="clip mono ${isNamed ? "" : "start"}"
        ><bdi>${faulty ? "◆ " : ""}${isNamed ? name : baseName(location(suspect)) || name}</bdi></span
      >
    </div>`;
  }

  private renderRow(row: Row, index: number, suspects: Suspect[], session: Session): TemplateResult {
    const { bundle, failing, open, nested } = row;
    const name = bundleName(bundle, session, failing ? "failing" : "passing");
    const selected = this.store.selected?.id;
    const cell = (suspect: Suspect, column: number): TemplateResult => {
      const count = bundle.counts[column] ?? 0;
      const times = count ? `${brief(count)}×${open === undefined ? "" : " on average"}` : "not run";
      return html`<div
        role="gridcell"
        class="cell ${suspect.id === selected ? "chosen" : ""}"
        title="${suspect.name}: ${times}"
        .style=${count ? shade(count, failing) : ""}
        @click=${() => this.store.select(suspect.id)}
      ></div>`;
    };
    return html`<div
      role="row"
      id="row-${index}"
      aria-rowindex=${index + 2}
      aria-selected=${index === this.cursor}
      @click=${() => (this.cursor = index)}
    >
      <div
        role="rowheader"
        class="test ${nested ? "nested" : ""}"
        title=${name}
        aria-expanded=${open ?? nothing}
        @click=${() => this.activate(row)}
      >
        ${outcomeMark(failing)}<span class="clip ${open === undefined ? "start" : ""}"
          ><bdi>${name}</bdi></span
        >${open === undefined ? nothing : icon(open ? "down" : "forward")}
      </div>
      ${suspects.map(cell)}
    </div>`;
  }
}

function shade(count: number, failing: boolean): string {
  const depth = Math.min(1, Math.log(Math.max(1, count)) / Math.log(DARKEST_AT));
  return `background-color:color-mix(in srgb,var(--${failing ? "fail" : "pass"}) ${Math.round(38 + 62 * depth)}%,var(--surface))`;
}
