import { css, html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { pickFiles } from "../files/pick.ts";
import { icon, iconButton, logo } from "../ui/icons.ts";
import type { Popover } from "../ui/popover.ts";
import "../ui/popover.ts";
import { StoreElement } from "../ui/store-element.ts";
import { currentTab, tabsOf } from "../views/registry.ts";
import { shortcutSheet, toggleTheme } from "./keys.ts";
import type { ReportPage, SaveMenu } from "./save-menu.ts";
import "./save-menu.ts";

/** The run's name, the tabs, and the actions that concern the whole run. */
@customElement("fl-header")
export class Header extends StoreElement {
  static override styles = [
    StoreElement.styles,
    css`
      :host {
        display: grid;
        grid-template-columns: minmax(0, 1fr) auto minmax(max-content, 1fr);
        column-gap: 16px;
        padding: 0 8px 0 12px;
        border-bottom: 1px solid var(--line);
        background: var(--surface-sunken);
      }

      .brand,
      .actions {
        display: flex;
        align-items: center;
        gap: 2px;
        height: 44px;
      }

      .brand {
        gap: 7px;
        font-size: 14px;
      }

      .brand svg {
        flex: none;
      }

      .brand b {
        font-weight: 650;
        letter-spacing: -0.01em;
      }

      .actions {
        grid-area: 1 / 3;
        justify-content: end;
      }

      [role="tablist"] {
        display: flex;
        overflow-x: auto;
        scrollbar-width: none;
      }

      [role="tab"] {
        min-height: 34px;
        padding: 0 12px;
        border-block: 2px solid transparent;
        color: var(--text-muted);
        font-weight: 500;
        text-align: center;
      }

      [role="tab"]:hover {
        color: var(--text);
      }

      [role="tab"][aria-selected="true"] {
        border-bottom-color: var(--accent);
        color: var(--text);
      }

      .sheet {
        display: block;
        padding: 16px 20px 4px;
      }

      .sheet div {
        margin-top: 12px;
        columns: 260px;
        column-gap: 36px;
      }

      section {
        padding-bottom: 16px;
        break-inside: avoid;
      }

      dl {
        display: grid;
        grid-template-columns: 1fr auto;
        gap: 6px 12px;
        margin-top: 6px;
      }

      dd {
        display: flex;
        justify-content: end;
        gap: 3px;
      }

      @container viewer (width < 1000px) {
        [role="tablist"] {
          grid-area: 2 / 1 / auto / -1;
          margin: -4px -8px 0 -12px;
        }

        [role="tab"] {
          flex: 1;
          padding: 0 6px;
        }

        :host {
          grid-template-columns: minmax(0, 1fr) 0 auto;
          column-gap: 4px;
        }

        .wide {
          display: none;
        }
      }

      @container viewer (width < 440px) {
        [role="tab"] {
          padding: 0 3px;
          font-size: 12px;
        }
      }
    `,
  ];

  @property({ attribute: false }) reportPage?: ReportPage;

  showHelp(): void {
    this.find<Popover>("#help")?.show();
  }

  showSaveMenu(): void {
    this.find<SaveMenu>("fl-save-menu")?.show();
  }

  private moveAlongTabs(event: KeyboardEvent): void {
    const step = { ArrowRight: "nextElementSibling", ArrowLeft: "previousElementSibling" } as const;
    if (event.key !== "ArrowRight" && event.key !== "ArrowLeft") return;
    event.preventDefault();
    const next = (event.target as Element)[step[event.key]] as HTMLElement | null;
    next?.focus();
    next?.click();
  }

  override render(): TemplateResult {
    const { store } = this;
    const [name, current] = [store.snapshot?.session.name, currentTab(store)];
    return html`<div class="brand">
        ${current ? html`${logo(20)} <b class=${name ? "wide" : ""}>faultlens</b>` : nothing}
        ${name ? html`<span class="muted wide">/</span><span class="clip" title=${name}>${name}</span>` : nothing}
      </div>
      <div role="tablist" aria-label="Views" ?hidden=${!current} @keydown=${this.moveAlongTabs}>
        ${tabsOf(store).map(
          (tab) =>
            html`<button
              role="tab"
              aria-selected=${tab === current}
              tabindex=${tab === current ? 0 : -1}
              @click=${() => store.show(tab.id)}
            >
              ${tab.label}
            </button>`,
        )}
      </div>
      <div class="actions">
        ${this.renderHistory()}
        ${current ? html`<button class="button quiet" aria-label="Open" title="Open files" @click=${() => pickFiles(this, "files")}>${icon("folder")}<span class="wide">Open</span></button>` : nothing}
        ${store.snapshot ? html`<fl-save-menu .store=${store} .reportPage=${this.reportPage}></fl-save-menu>` : nothing}
        ${store.snapshot ? iconButton("panel", `${store.state.whyOpen ? "Hide" : "Show"} the Why panel`, () => store.set({ whyOpen: !store.state.whyOpen })) : nothing}
        ${iconButton("theme", "Light or dark", () => toggleTheme(store))}
        <fl-popover id="help" label="Keyboard shortcuts" width="660">
          <button
            slot="trigger"
            class="button quiet"
            aria-label="Keyboard shortcuts"
            title="Keyboard shortcuts (?)"
          >
            ${icon("help")}
          </button>
          <div class="sheet" tabindex="0">
            <h2>Keyboard shortcuts</h2>
            <div>${shortcutSheet()}</div>
          </div>
        </fl-popover>
      </div>`;
  }

  private renderHistory(): TemplateResult[] {
    const { undoLabel, redoLabel } = this.store.state.history;
    if (!this.store.snapshot && !undoLabel && !redoLabel) return [];
    return [
      iconButton("undo", undoLabel ? `Undo: ${undoLabel}` : "Undo", () => this.store.undo(), !undoLabel),
      iconButton("redo", redoLabel ? `Redo: ${redoLabel}` : "Redo", () => this.store.redo(), !redoLabel),
    ];
  }
}
