import { css, type CSSResultGroup, LitElement } from "lit";
import { property } from "lit/decorators.js";
import type { Store } from "../state/store.ts";
import { base } from "../styles/base.ts";
import { controls } from "../styles/controls.ts";

/** A part of the viewer, which renders again whenever the store changes. */
export class StoreElement extends LitElement {
  static override styles: CSSResultGroup = [
    base,
    controls,
    css`
      :host {
        position: relative;
        display: flex;
        flex-direction: column;
        min-width: 0;
        min-height: 0;
      }
    `,
  ];

  /** Set once, before the element is connected. */
  @property({ attribute: false }) store!: Store;
  private unsubscribe?: () => void;

  override connectedCallback(): void {
    super.connectedCallback();
    this.unsubscribe = this.store.subscribe(() => this.requestUpdate());
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.unsubscribe?.();
  }

  /** The first match inside this element. */
  protected find<T extends HTMLElement>(selector: string): T | null {
    return this.renderRoot.querySelector<T>(selector);
  }
}

/** The current value of the field that fired an event. */
export function fieldValue(event: Event): string {
  return (event.target as HTMLInputElement).value;
}
