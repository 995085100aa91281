import { css, html, LitElement, type TemplateResult } from "lit";
import { customElement, property, query } from "lit/decorators.js";

const MARGIN = 8;

/** A native popover under its trigger, which brings light dismissal, Escape and the return of focus. */
@customElement("fl-popover")
export class Popover extends LitElement {
  static override styles = css`
    :host {
      display: inline-flex;
      min-width: 0;
    }

    [popover] {
      position: absolute;
      inset: auto;
      box-sizing: border-box;
      margin: 0;
      padding: 0;
      border: 1px solid var(--line);
      border-radius: 10px;
      background: var(--surface-raised);
      box-shadow: var(--shadow);
      color: inherit;
    }

    :popover-open {
      display: flex;
      flex-direction: column;
    }
  `;

  @property() label = "";
  @property({ type: Number }) width = 320;
  @query("[popover]") private panel!: HTMLElement;

  private get trigger(): HTMLButtonElement | null {
    return this.querySelector('[slot="trigger"]');
  }

  /** Pressing the trigger dismisses an open popover before the click arrives, and must not open it again. */
  private openWhenPressed = false;

  constructor() {
    super();
    this.addEventListener("keydown", this.closeOnEscape);
  }

  show(): void {
    const anchor = this.getBoundingClientRect();
    const viewport = document.documentElement.clientWidth;
    const width = Math.min(this.width, viewport - 2 * MARGIN);
    const left = Math.max(MARGIN, Math.min(anchor.left, viewport - width - MARGIN));
    Object.assign(this.panel.style, {
      top: `${anchor.bottom + 4 + scrollY}px`,
      left: `${left + scrollX}px`,
      width: `${width}px`,
      maxHeight: `${Math.max(280, Math.min(640, innerHeight - anchor.bottom - 2 * MARGIN))}px`,
    });
    this.trigger?.focus();
    this.panel.showPopover();
    this.querySelector<HTMLElement>(":is(input, button, select):not([slot], :disabled)")?.focus();
  }

  hide(): void {
    if (!this.isOpen()) return;
    this.panel.hidePopover();
    // The chosen item may already be gone, and the focus with it.
    this.trigger?.focus();
  }

  private toggle(event: MouseEvent): void {
    if (event.detail > 0 ? this.openWhenPressed : this.isOpen()) this.hide();
    else this.show();
  }

  /** Left to the browser, the key would go on to close a host's own dialog too. */
  private closeOnEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !this.isOpen()) return;
    event.preventDefault();
    event.stopPropagation();
    this.hide();
  }

  private isOpen(): boolean {
    return this.panel.matches(":popover-open");
  }

  private announce(event: ToggleEvent): void {
    const open = event.newState === "open";
    this.trigger?.setAttribute("aria-expanded", String(open));
    if (!open && this.matches(":focus-within")) this.trigger?.focus();
    this.dispatchEvent(new CustomEvent("open-change", { detail: open }));
  }

  override render(): TemplateResult {
    return html`<slot
        name="trigger"
        @pointerdown=${() => (this.openWhenPressed = this.isOpen())}
        @click=${this.toggle}
      ></slot>
      <div popover role="dialog" aria-label=${this.label} @beforetoggle=${this.announce}><slot></slot></div>`;
  }
}
