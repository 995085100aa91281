import { html, nothing } from "lit";
import type { Ranked } from "../state/snapshot.ts";
import { placeholder, prose } from "../ui/parts.ts";
import { StoreElement } from "../ui/store-element.ts";

const ABOUT_TESTS = /^no-(failing|outcomes)/;

/** One tab of the viewer. */
export abstract class View extends StoreElement {
  /** What the view last scrolled to. A view loses its scroll position while another is shown. */
  protected revealed?: unknown;

  override connectedCallback(): void {
    super.connectedCallback();
    this.revealed = undefined;
  }

  /** Moves the keyboard's focus to the view's search field, if it has one. */
  focusSearch(): boolean {
    const field = this.find<HTMLInputElement>(".search");
    field?.select();
    field?.focus();
    return field !== null;
  }

  /** The element that takes the view's own keys. */
  get content(): HTMLElement | null {
    return this.find('[tabindex="0"]');
  }

  readonly focusContent = (): void => this.content?.focus({ preventScroll: true });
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
    const toDefault = html`<button
      class="button"
      @click=${() => this.store.setOptions({ technique: undefined })}
    >
      Use the default technique
    </button>`;
    const { code = "", message = "" } = snapshot.obstacle ?? {};
    return ABOUT_TESTS.test(code)
      ? placeholder("Nothing to rank", prose(message), toTests)
      : placeholder("This technique cannot be used", prose(message), toDefault);
  }
}
