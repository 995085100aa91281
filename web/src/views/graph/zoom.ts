import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";

/** Below this the labels cannot be read, so a large graph is panned instead. */
const SMALLEST_FIT = 0.7;

/** Pans and zooms the first child of a viewport. Bind `ref(zoom.attach)` to the viewport. */
export class Zoom {
  /** Whether the user has moved the graph since it was last fitted. */
  moved = false;
  private viewport?: HTMLElement;
  private readonly behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([0.25, 4])
    .clickDistance(4)
    .on("zoom", ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      this.moved ||= Boolean(sourceEvent);
      (this.viewport?.firstElementChild as HTMLElement | null)?.style.setProperty(
        "transform",
        `translate(${x}px,${y}px) scale(${k})`,
      );
    });

  readonly attach = (element?: Element): void => {
    this.viewport = element as HTMLElement | undefined;
    if (this.viewport) select(this.viewport).call(this.behaviour).on("dblclick.zoom", null);
  };

  by(factor: number): void {
    this.moved = true;
    if (this.viewport) this.behaviour.scaleBy(select(this.viewport), factor);
  }

  fit({ width, height }: { width: number; height: number }): void {
    if (!this.viewport) return;
    const { clientWidth, clientHeight } = this.viewport;
    const scale = Math.max(SMALLEST_FIT, Math.min(1.25, clientWidth / width, clientHeight / height));
    const [x, y] = [(clientWidth - width * scale) / 2, Math.max(0, (clientHeight - height * scale) / 2)];
    this.behaviour.transform(
      select(this.viewport),
      zoomIdentity.translate(Math.round(x), Math.round(y)).scale(scale),
    );
    this.moved = false;
  }

  /** Pans to a node if it is out of sight, and says whether it was. */
  reveal(node: Element): boolean {
    if (!this.viewport) return false;
    const [inner, outer] = [node.getBoundingClientRect(), this.viewport.getBoundingClientRect()];
    if (
      inner.top >= outer.top &&
      inner.bottom <= outer.bottom &&
      inner.left >= outer.left &&
      inner.right <= outer.right
    )
      return false;
    const { offsetLeft, offsetTop, offsetWidth } = node as HTMLElement;
    this.behaviour.translateTo(select(this.viewport), offsetLeft + offsetWidth / 2, offsetTop);
    return true;
  }
}
