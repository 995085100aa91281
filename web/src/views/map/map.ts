import { hierarchy, type HierarchyRectangularNode, treemap, treemapSquarify } from "d3-hierarchy";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { ref } from "lit/directives/ref.js";
import type { Ranked } from "../../state/snapshot.ts";
import { heatColour } from "../../styles/tokens.ts";
import { grouped, location } from "../../ui/format.ts";
import { memo } from "../../ui/memo.ts";
import { heatLegend } from "../../ui/parts.ts";
import { Size } from "../../ui/size.ts";
import { RankedView } from "../view.ts";
import { mapStyles } from "./map.styles.ts";
import { type Branch, descend, parentOf, shortened, treeOf } from "./tree.ts";

type Node = HierarchyRectangularNode<Branch>;

interface Tile {
  node: Node;
  /** Whether its children are drawn inside it. */
  open: boolean;
}

const HEADING = 18;
/** A branch whose children would on average get fewer square pixels is drawn as one tile. */
const SMALLEST_CHILD = { reached: 130, unreached: 700 };

/** Folders, files and functions as a treemap: area is size, and colour is suspicion. */
@customElement("fl-map")
export class MapView extends RankedView {
  static override styles = [RankedView.styles, mapStyles];

  @state() private path = "";
  @state() private onlyReached = false;
  /** The tile that the keyboard has moved to. Until it does, that is the selected one. */
  @state() private moved?: number;
  private readonly size = new Size(this);
  private readonly tree = memo(treeOf);
  private tiles: Tile[] = [];

  private readonly layOut = memo((root: Branch | undefined, width: number, height: number): Tile[] => {
    if (!root || width === 0) return [];
    const nodes = hierarchy(root, ({ children }) => children.map(shortened))
      .sum(({ children, best }) => (children.length > 0 ? 0 : (best.statements ?? 0) + 1))
      .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
    const layout = treemap<Branch>()
      .tile(treemapSquarify.ratio(1.3))
      .size([width, height])
      .round(true)
      .paddingInner((node) => (node.height > 1 ? 3 : 1))
      .paddingOuter((node) => (node.depth > 0 ? 2 : 0))
      .paddingTop((node) => (node.depth > 0 ? HEADING : 0));
    return tilesInside(layout(nodes));
  });

  protected override forgetIds(): void {
    [this.moved, this.revealed] = [undefined, this.store.selected?.id];
  }

  private get cursor(): number {
    return (
      this.moved ??
      Math.max(
        0,
        this.tiles.findIndex((tile) => this.holdsSelected(tile)),
      )
    );
  }

  private holdsSelected({ node: { data }, open }: Tile): boolean {
    const { selected } = this.store;
    return data.children.length === 0
      ? data.best === selected
      : !open && `${selected?.file}/`.startsWith(`${data.path}/`);
  }

  /** Zooms out, or lifts the filter, when another suspect is selected that they would hide. */
  protected override willUpdate(): void {
    const { selected } = this.store;
    if (!selected || selected.id === this.revealed) return;
    this.revealed = selected.id;
    if (selected.ef === 0) this.onlyReached = false;
    if (this.path && !`${selected.file}/`.startsWith(`${this.path}/`)) this.zoomTo("");
  }

  private zoomTo(path: string): void {
    [this.path, this.moved] = [path, undefined];
  }

  private activate({ node: { data }, open }: Tile): void {
    this.moved = undefined;
    if (!open) this.store.select(data.best.id);
    if (data.children.length > 0) this.zoomTo(data.path);
  }

  private moveTo(cursor: number): void {
    this.moved = cursor;
    const tile = this.tiles[cursor];
    if (tile && !tile.open) this.store.select(tile.node.data.best.id);
  }

  private keydown(event: KeyboardEvent): void {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    const tile = this.tiles[this.cursor];
    if (step) this.moveTo(Math.max(0, Math.min(this.tiles.length - 1, this.cursor + step)));
    else if (event.key === "Enter" && tile) this.activate(tile);
    else if (event.key === "Backspace" || event.key === "Escape") this.zoomTo(parentOf(this.path));
    else return;
    event.preventDefault();
  }

  protected renderRanked({ suspects, reached, level }: Ranked): TemplateResult {
    if (this.onlyReached && reached.length === 0) return this.renderRuledOut();
    const tree = this.tree(this.onlyReached ? reached : suspects, level);
    const root = tree && descend(tree, this.path);
    this.tiles = this.layOut(root, this.size.width, this.size.height);
    const parts = root?.path ? root.path.split("/") : [];
    const crumb = (name: string, depth: number): TemplateResult =>
      depth === parts.length
        ? html`<b>${name}</b>`
        : html`<button class="link" @click=${() => this.zoomTo(parts.slice(0, depth).join("/"))}>
              ${name}</button
            ><span class="muted">/</span>`;
    return html`<div class="toolbar">
        <span class="crumbs">${["All code", ...parts].map(crumb)}</span>
        <span class="spacer"></span>
        <label
          ><input
            type="checkbox"
            .checked=${this.onlyReached}
            @change=${() => (this.onlyReached = !this.onlyReached)}
          />
          Only what failing tests ran</label
        >
        ${heatLegend()}
      </div>
      <div
        class="map"
        role="listbox"
        aria-label="Map of the code. Enter zooms in and Backspace out."
        tabindex="0"
        aria-activedescendant=${this.tiles[this.cursor] ? `tile-${this.cursor}` : nothing}
        ${ref(this.size.observe)}
        @keydown=${this.keydown}
      >
        ${this.tiles.map((tile, index) => this.renderTile(tile, index))}
      </div>`;
  }

  private renderTile(tile: Tile, index: number): TemplateResult {
    const { node, open } = tile;
    const { name, path, best, children } = node.data;
    const [width, height] = [node.x1 - node.x0, node.y1 - node.y0];
    const isLeaf = children.length === 0;
    const faulty = !open && node.leaves().some((leaf) => leaf.data.best.faulty);
    const label = `${isLeaf ? `${best.name}, ${location(best)}, rank` : `${path}, best rank`} ${grouped(best.rank)}${faulty ? ", known fault" : ""}`;
    const classes = `tile ${open ? "open" : best.heat > 0 ? "warm" : "cold"} ${index === this.moved ? "cursor" : ""} ${faulty ? "faulty" : ""}`;
    const style = `left:${node.x0}px;top:${node.y0}px;width:${width}px;height:${height}px;--fill:${heatColour(best.heat)}`;
    const text = open || (width > 30 && height > 17) ? html`<span class="clip">${name}</span>` : nothing;
    return html`<div
      role="option"
      id="tile-${index}"
      class=${classes}
      aria-selected=${this.holdsSelected(tile)}
      aria-label=${label}
      title=${label}
      .style=${style}
      @click=${() => this.activate(tile)}
    >
      ${text}
    </div>`;
  }
}

/** The most suspicious come first, so that the keyboard reaches them first. */
function tilesInside({ children = [] }: Node): Tile[] {
  return children
    .toSorted((a, b) => a.data.best.rank - b.data.best.rank)
    .flatMap((node) => {
      const [width, height, count] = [
        node.x1 - node.x0,
        node.y1 - node.y0 - HEADING,
        node.children?.length ?? 0,
      ];
      const smallest = SMALLEST_CHILD[node.data.best.heat > 0 ? "reached" : "unreached"];
      const open = count > 0 && width > 44 && height > 18 && (width * height) / count > smallest;
      return [{ node, open }, ...(open ? tilesInside(node) : [])];
    });
}
