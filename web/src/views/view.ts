import { html, nothing } from "lit";
import type { Ranked } from "../state/snapshot.ts";
import { placeholder, prose } from "../ui/parts.ts";
import { StoreElement } from "../ui/store-element.ts";

/** One tab of the viewer. */
export abstract class View extends StoreElement {
  /** Moves the keyboard's focus to the view's search field, if it has one. */
  focusSearch(): boolean {
    const field = this.find<HTMLInputElement>(".search");
    field?.select();
    field?.focus();
    return field !== null;
  }

  /** Moves the keyboard's focus to where the arrow keys work. */
  readonly focusContent = (): void => {
    this.find('[tabindex="0"]')?.focus({ preventScroll: true });
  };
}

/** A view that has nothing to show without a ranking, and then says why there is none. */
export abstract class RankedView extends View {
  protected abstract renderRanked(ranked: Ranked): unknown;

  override render(): unknown {
    const { snapshot } = this.store;
    if (!snapshot) return nothing;
    if (snapshot.ranked) return this.renderRanked(snapshot.ranked);
    const toTests = html`<button class="button" @click=${() => this.store.show("tests")}>
      Go to the tests
    </button>`;
    return placeholder("Nothing to rank", prose(snapshot.obstacle?.message ?? ""), toTests);
  }
}
