import { proxy } from "comlink";
import { LitElement, type PropertyValues, type TemplateResult, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Evaluation, RankOptions, ShownTechniques, TableFormat } from "../../../pkg/generated/engine.js";
import type { StudyProgress } from "../../../pkg/src/api/evaluate.ts";
import type { HeldFile } from "../../../pkg/src/api/memory-entries.ts";
import { type SpawnedEngine, spawnEngine } from "../engine/spawn.ts";
import { base } from "../styles/base.ts";
import { controls } from "../styles/controls.ts";
import { download } from "../ui/download.ts";
import { icon } from "../ui/icons.ts";
import { button, placeholder } from "../ui/parts.ts";
import { techniqueControls, settingsControls } from "./choices.ts";
import { plots } from "./plots.styles.ts";
import { invitation, report } from "./report.ts";
import { layout, tables } from "./study-view.styles.ts";
import type { TableActions } from "./table.ts";
import type { Settings } from "./worker.ts";

/** A bug of the study, and the options under which the study ranked it. */
export interface OpenedBug {
  file: HeldFile;
  options: RankOptions;
}

/** Compares techniques on a set of bugs. A new study replaces the shown one only when it is complete. */
@customElement("faultlens-study")
export class StudyView extends LitElement {
  static override styles = [base, controls, layout, tables, plots];

  /** The bugs, and the catalogue, table or diffs that say where their faults are. */
  @property({ attribute: false }) files: readonly HeldFile[] = [];

  @state() private shown?: {
    worker: SpawnedEngine;
    files: readonly HeldFile[];
    settings: Settings;
    evaluation: Evaluation;
  };
  @state() private pending?: { worker: Promise<SpawnedEngine>; progress?: StudyProgress };
  @state() private error = "";

  private techniques: ShownTechniques = { techniques: ["combined", "tarantula", "ochiai", "dstar"] };

  private readonly actions: TableActions = {
    save: ({ id }) => void this.save(`${id}.csv`, "csv", [id]),
    openBug: (bug) =>
      void this.ask(async ({ engine }) => {
        const { level, dstarAtZero } = this.shown?.settings ?? {};
        const options = { technique: this.shown?.evaluation.techniques[0], level, dstarAtZero };
        const detail: OpenedBug = { file: await engine.study.runFile(bug), options };
        this.dispatchEvent(new CustomEvent("open-bug", { detail, bubbles: true }));
      }),
  };

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.hasUpdated) this.requestUpdate("files", []);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.cancel();
    this.shown?.worker.terminate();
    this.shown = undefined;
  }

  override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("files") && this.files.length > 0) void this.measure(this.shown?.settings ?? {});
  }

  private cancel(): void {
    void this.pending?.worker.then(
      (worker) => worker.terminate(),
      () => undefined,
    );
    this.pending = undefined;
  }

  /** The figures that are shown would be those of other files, so they go too. */
  private stop(): void {
    this.cancel();
    if (this.shown?.files === this.files) return;
    this.shown?.worker.terminate();
    this.shown = undefined;
  }

  private async measure(settings: Settings): Promise<void> {
    this.cancel();
    const starting = spawnEngine();
    const isCurrent = (): boolean => this.pending?.worker === starting;
    const onProgress = (progress: StudyProgress): void => {
      if (isCurrent()) this.pending = { worker: starting, progress };
    };
    [this.pending, this.error] = [{ worker: starting }, ""];
    try {
      const worker = await starting;
      await worker.engine.study.measure([...this.files], settings, proxy(onProgress));
      const evaluation = await worker.engine.study.evaluation(this.techniques);
      if (!isCurrent()) return;
      this.shown?.worker.terminate();
      [this.shown, this.pending] = [{ worker, files: this.files, settings, evaluation }, undefined];
    } catch (error) {
      if (!isCurrent()) return;
      this.cancel();
      this.error = (error as Error).message;
    }
  }

  private async ask(request: (worker: SpawnedEngine) => Promise<void>): Promise<void> {
    if (this.shown) await request(this.shown.worker).catch((error: Error) => (this.error = error.message));
  }

  private compare(techniques: ShownTechniques): Promise<void> {
    this.techniques = techniques;
    return this.ask(async (worker) => {
      const evaluation = await worker.engine.study.evaluation(techniques);
      if (this.shown?.worker === worker) this.shown = { ...this.shown, evaluation };
    });
  }

  private save(name: string, format: TableFormat, ids: string[]): Promise<void> {
    const all = this.shown?.evaluation.tables ?? [];
    return this.ask(async ({ engine }) => download(name, await engine.study.export(all, format, ids)));
  }

  override render(): TemplateResult {
    if (this.pending) return this.progress(this.pending.progress);
    const error = this.error
      ? html`<p class="notice error" role="alert">${icon("warning")}${this.error}</p>`
      : nothing;
    if (!this.shown && this.files.length > 0 && !this.error) {
      const again = button("Read them again", () => void this.measure({}));
      return placeholder("The study was cancelled", "The page still holds its files.", again);
    }
    if (!this.shown) return html`${error}${invitation("Compare techniques on many bugs")}`;
    const { settings, evaluation } = this.shown;
    const hasBugs = evaluation.bugs.length > 0;
    return html`<div class="toolbar">
        ${hasBugs ? techniqueControls(evaluation, (techniques) => void this.compare(techniques)) : nothing}
        ${settingsControls(settings, (changed) => void this.measure(changed))}
        <span class="spacer"></span>
        <button class="button" ?disabled=${!hasBugs} @click=${() => this.save("study.md", "markdown", [])}>
          ${icon("download")} Markdown
        </button>
      </div>
      ${error}
      <div class="report"><div class="sheet">${report(evaluation, this.actions)}</div></div>`;
  }

  private progress(progress?: StudyProgress): TemplateResult {
    return html`<div class="placeholder">
      <h2>${progress ? `Reading bug ${progress.done + 1} of ${progress.total}` : "Sorting the files"}</h2>
      <progress aria-label="Progress of the study" .value=${progress?.fraction ?? 0}></progress>
      <p>${progress?.bug}</p>
      <button class="button" @click=${this.stop}>Cancel</button>
    </div>`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "faultlens-study": StudyView;
  }
}
