import { css, html, LitElement, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, query } from "lit/decorators.js";
import type { Level } from "../../pkg/generated/engine.js";
import type { InputFile } from "../../pkg/src/api/load.ts";
import { prepareEngine } from "./engine/spawn.ts";
import { announceChanges } from "./events.ts";
import { asInput, fetched } from "./files/gather.ts";
import type { App } from "./frame/app.ts";
import "./frame/app.ts";
import { LEVELS } from "./frame/keys.ts";
import type { ReportPage } from "./frame/save-menu.ts";
import type { Source } from "./state/loader.ts";
import { Store, type Theme } from "./state/store.ts";
import { tokens } from "./styles/tokens.ts";

/** The whole of faultlens as one element. Its attributes and its store follow each other. */
@customElement("faultlens-viewer")
export class FaultlensViewer extends LitElement {
  static override styles = [
    css`
      :host {
        all: initial;
        display: grid;
        grid-template: minmax(0, 1fr) / minmax(0, 1fr);
        height: 640px;
        isolation: isolate;
      }

      :host([hidden]) {
        display: none;
      }
    `,
    tokens,
  ];

  /** The URL of an input to load. */
  @property({ reflect: true }) src?: string | null;
  /** A technique's id, or a formula. */
  @property({ reflect: true }) technique?: string | null;
  @property({ reflect: true }) level?: Level | null;
  @property({ reflect: true }) view?: string | null;
  @property({ reflect: true }) theme?: Theme | null;
  /** Inputs to load, in place of whatever is open. None closes the run. */
  @property({ attribute: false }) files?: Iterable<File | InputFile> | null;
  /** @internal Only the standalone page has a copy of itself to make reports from. */
  @property({ attribute: false }) reportPage?: ReportPage;

  @query("fl-app") private app?: App;
  private readonly store = new Store();
  /** The file that `src` gave. Once another run is open, `src` no longer describes the viewer. */
  private fromSrc?: InputFile;
  /** What to load again when the viewer returns to a document. */
  private parked?: Source;

  constructor() {
    super();
    announceChanges(this, this.store);
    let before = this.store.state;
    this.store.subscribe(() => {
      const { view, theme, options, snapshot } = this.store.state;
      if (view !== before.view) this.view = view;
      if (theme !== before.theme) this.theme = theme;
      if (options.technique !== before.options.technique) this.technique = options.technique;
      if ((options.level ?? "function") !== (before.options.level ?? "function")) this.level = options.level;
      const { name, files } = snapshot?.session.input ?? {};
      if (name && snapshot?.session !== before.snapshot?.session && files?.[0] !== this.fromSrc)
        this.src = null;
      before = this.store.state;
    });
  }

  /** @internal For keys that the standalone page receives outside the viewer. */
  handleKey(event: KeyboardEvent): void {
    this.app?.handleKey(event);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // Start while the user looks for a file. A failure is reported by the first load.
    prepareEngine();
    if (this.parked) void this.store.loader.open(this.parked);
    this.parked = undefined;
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // A viewer that is only being moved is back by then. One that is not must not keep its worker's memory.
    setTimeout(() => {
      if (this.isConnected) return;
      this.parked ??= this.store.snapshot?.session.input.files ?? this.source();
      this.store.loader.close();
    });
  }

  private source(from: "files" | "src" = this.files ? "files" : "src"): Source | undefined {
    const { src } = this;
    const files = [...(this.files ?? [])].map(asInput);
    if (from === "files") return files.length > 0 ? files : undefined;
    return src ? async (signal) => [(this.fromSrc = await fetched(src, signal))] : undefined;
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { store } = this;
    const wanted = {
      view: this.view || "ranking",
      theme: this.theme || "auto",
      technique: this.technique || undefined,
      level: LEVELS.find((level) => level === this.level) ?? "function",
    };
    const { view, theme, options } = store.state;
    if (wanted.view !== view || wanted.theme !== theme) store.set({ view: wanted.view, theme: wanted.theme });
    if (wanted.technique !== options.technique || wanted.level !== (options.level ?? "function")) {
      store.setOptions({ technique: wanted.technique, level: wanted.level });
    }
    const source =
      (changed.has("files") && this.source("files")) || (changed.has("src") && this.source("src"));
    if (source) void store.loader.open(source);
    else if (changed.get("files")) store.loader.close();
  }

  override render(): TemplateResult {
    return html`<fl-app .store=${this.store} .reportPage=${this.reportPage}></fl-app>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "faultlens-viewer": FaultlensViewer;
  }
}
