import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { asInput, dropped } from "../files/gather.ts";
import type { Pick } from "../files/pick.ts";
import { StoreElement } from "../ui/store-element.ts";
import { currentTab, showsSelection, VIEWS } from "../views/registry.ts";
import type { View } from "../views/view.ts";
import "../answer/answer.ts";
import type { OpenedBug } from "../study/study-view.ts";
import "../study/study-view.ts";
import "../why/why.ts";
import { appStyles } from "./app.styles.ts";
import "./header.ts";
import type { Header } from "./header.ts";
import { keyOf } from "../ui/key.ts";
import { type Commands, runShortcut } from "./keys.ts";
import "./landing.ts";
import "./notices.ts";
import "./rank-bar.ts";
import type { RankBar } from "./rank-bar.ts";
import type { ReportPage } from "./save-menu.ts";

/** Lays the viewer out, and takes its keys and its files. */
@customElement("fl-app")
export class App extends StoreElement {
  static override styles = [StoreElement.styles, appStyles];

  @property({ attribute: false }) reportPage?: ReportPage;
  @state() private dragging = false;
  private picking: Pick = "files";
  /** Views are kept while their run is open, so that a search or a zoom survives a change of tab, or a round. */
  private readonly views = new WeakMap<object, Map<string, View>>();
  private view?: View;

  private readonly commands: Commands = {
    search: () => {
      if (this.view?.focusSearch()) return;
      this.store.show("ranking");
      void this.whenShown().then((view) => view?.focusSearch());
    },
    show: (id) => {
      this.store.show(id);
      this.find(".app")?.focus({ preventScroll: true });
      void this.whenShown().then((view) => view?.focusContent());
    },
    open: () => this.pick("files"),
    save: () => this.find<Header>("fl-header")?.showSaveMenu(),
    help: () => this.find<Header>("fl-header")?.showHelp(),
    technique: () => {
      if (!this.find("fl-rank-bar")) this.store.show("ranking");
      void this.whenShown().then(() => this.find<RankBar>("fl-rank-bar")?.showTechniques());
    },
  };

  handleKey(event: KeyboardEvent): void {
    const [target] = event.composedPath();
    const typing =
      target instanceof HTMLElement && target.matches('input:not([type="checkbox"], [type="radio"]), select');
    if (!typing && !event.defaultPrevented && runShortcut(event, this.store, this.commands))
      event.preventDefault();
    else if (target instanceof HTMLElement && target.matches('body, .app, [role="tab"]'))
      this.passToView(event);
    // A host's own shortcuts cannot tell that a key from inside a shadow root was typed or already used.
    if (typing || event.defaultPrevented) event.stopPropagation();
  }

  /** So that the arrows work straight after a drop or a click on a tab, with no need to focus the view first. */
  private passToView(event: KeyboardEvent): void {
    const [content, key] = [this.view?.content, keyOf(event)];
    if (!content || event.defaultPrevented || !/^(Arrow.+|Page.+|Home|End|\S)$/.test(key)) return;
    if (content.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }))) return;
    event.preventDefault();
    if (!this.view?.matches(":focus-within")) this.view?.focusContent();
  }

  private async whenShown(): Promise<View | undefined> {
    await this.updateComplete;
    await this.view?.updateComplete;
    return this.view;
  }

  private pick(pick: Pick): void {
    this.picking = pick;
    this.find(pick === "folder" ? "#folder" : "#files")?.click();
  }

  private picked(event: Event): void {
    const input = event.target as HTMLInputElement;
    const files = [...(input.files ?? [])].map(asInput);
    const { picking, store } = this;
    [input.value, this.picking] = ["", "files"];
    if (files.length === 0) return;
    if (picking === "more") void store.loader.add(files);
    else if (picking === "baseline") void store.loader.addBaseline(files);
    else void store.loader.drop(files);
  }

  private drag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    this.dragging = event.type === "dragover" || event.type === "dragenter";
    if (event.type !== "drop") return;
    const files = dropped(event.dataTransfer);
    void this.store.loader.drop(() => files);
  }

  protected override willUpdate(): void {
    const session = this.store.snapshot?.session;
    const entry = VIEWS.find((view) => view === currentTab(this.store));
    this.view = undefined;
    if (!session || !entry) return;
    const views = this.views.get(session.series) ?? new Map<string, View>();
    this.view = views.get(entry.id) ?? Object.assign(new entry.element(), { store: this.store });
    this.views.set(session.series, views.set(entry.id, this.view));
  }

  override render(): TemplateResult {
    const { store } = this;
    const tab = currentTab(store);
    return html`<div
      class="app"
      tabindex="-1"
      aria-busy=${store.busy}
      @keydown=${this.handleKey}
      @dragenter=${this.drag}
      @dragover=${this.drag}
      @drop=${this.drag}
      @pick-files=${(event: CustomEvent<Pick>) => this.pick(event.detail)}
      @open-bug=${({ detail }: CustomEvent<OpenedBug>) => store.loader.replace([detail.file], { options: detail.options })}
    >
      <fl-header .store=${store} .reportPage=${this.reportPage}></fl-header>
      <fl-notices .store=${store}></fl-notices>
      ${tab ? nothing : html`<fl-landing .store=${store}></fl-landing>`}
      ${this.view && tab ? this.renderWorkspace(tab.id, tab.label) : nothing}
      ${store.current.study ? html`<faultlens-study role="tabpanel" aria-label="Study" ?hidden=${tab?.id !== "study"} .files=${store.current.study}></faultlens-study>` : nothing}
      ${this.dragging ? this.renderDropTarget() : nothing}
      <input id="files" type="file" multiple hidden @change=${this.picked} />
      <input id="folder" type="file" webkitdirectory hidden @change=${this.picked} />
    </div>`;
  }

  private renderWorkspace(id: string, label: string): TemplateResult {
    const { store } = this;
    const why = store.state.whyOpen && store.snapshot?.ranked?.suspects[0] && showsSelection(store);
    return html`<div
      class="page ${store.state.watch ? `watch-${store.state.watch.state}` : ""}"
      role="tabpanel"
      aria-label=${label}
    >
      ${id === "ranking" && store.snapshot?.summary.tests.failed ? keyed(store.snapshot.session.series, html`<fl-answer .store=${store}></fl-answer>`) : nothing}
      ${id === "trace" ? nothing : html`<fl-rank-bar .store=${store}></fl-rank-bar>`}
      <div class="workspace">
        <div class="view">${this.view}</div>
        ${why ? keyed(store.snapshot?.session.series, html`<fl-why .store=${store}></fl-why>`) : nothing}
      </div>
    </div>`;
  }

  private renderDropTarget(): TemplateResult {
    const name = this.store.snapshot?.session.name;
    return html`<div class="drop-target" @dragleave=${this.drag}>
      <div>
        <h2>Drop to open</h2>
        ${name ? html`<p>Files of the same run are added to ${name}. About any other, you are asked.</p>` : nothing}
      </div>
    </div>`;
  }
}
