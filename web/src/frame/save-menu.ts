import { css, html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { RankingFormat, RunFormat, Warning } from "../../../pkg/generated/engine.js";
import { toBase64 } from "../engine/base64.ts";
import { viewToSave } from "../state/options.ts";
import type { Snapshot } from "../state/snapshot.ts";
import { menu } from "../styles/menu.ts";
import { arrowsThrough } from "../ui/arrows.ts";
import { download } from "../ui/download.ts";
import { counted } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import type { Popover } from "../ui/popover.ts";
import { StoreElement } from "../ui/store-element.ts";

export type ReportPage = (name: string, runFileBase64: string) => string;

/** What a saved run may be sent without. */
interface Parts {
  sources: boolean;
  values: boolean;
}

interface Saving {
  label: string;
  description: string;
  suffix: string;
  /** Whether the file opens again with the user's choices. */
  keepsChoices?: boolean;
  write(snapshot: Snapshot, parts: Parts): Promise<{ content: BlobPart; warnings: Warning[] }>;
}

function ofRun(format: RunFormat, label: string, suffix: string, description: string): Saving {
  const write: Saving["write"] = async ({ session, options, ranked, cause }, parts) => {
    const view = viewToSave({ ...options, technique: ranked?.technique });
    if (cause.held) view.cause = `${cause.group?.group ?? "all"}`;
    const { bytes, warnings } = await session.run.exportRun(format, { ...parts, view });
    return { content: bytes, warnings };
  };
  return { label, description, suffix, keepsChoices: format === "run", write };
}

function ofRanking(format: RankingFormat, label: string, suffix: string, description: string): Saving {
  // A ranking's warnings are those that the page already shows.
  const write: Saving["write"] = async ({ session, options }) => ({
    content: (await session.run.exportRanking(format, options)).text,
    warnings: [],
  });
  return { label, description, suffix, write };
}

const RUN_FILE = ofRun("run", "Run file", ".json.gz", "With your choices and technique, to open again later");
const MATRICES = [
  ofRun("tcm", "TCM matrix", ".tcm", "The selected tests' counts, as FLITSR reads them"),
  ofRun("csv", "CSV matrix", "-matrix.csv", "A row per test and a column per function"),
];
const RANKINGS = [
  ofRanking("markdown", "Markdown", "-ranking.md", "The top ten, for an issue or a pull request"),
  ofRanking("csv", "CSV", "-ranking.csv", "All of it, for a spreadsheet"),
  ofRanking("json", "JSON", "-ranking.json", "All of it, for scripts"),
  ofRanking("sarif", "SARIF", ".sarif", "The top ten, for code scanning tools"),
];

function ofReport(page: ReportPage): Saving {
  const write: Saving["write"] = async (snapshot, parts) => {
    const { content, warnings } = await RUN_FILE.write(snapshot, parts);
    return { content: page(snapshot.session.name, await toBase64(content)), warnings };
  };
  return {
    label: "HTML report",
    description: "This page with the run inside, as one file",
    suffix: ".html",
    keepsChoices: true,
    write,
  };
}

@customElement("fl-save-menu")
export class SaveMenu extends StoreElement {
  static override styles = [
    StoreElement.styles,
    menu,
    css`
      fieldset {
        display: flex;
        flex-wrap: wrap;
        gap: 4px 16px;
        margin: 4px 10px 6px;
        padding: 0;
        border: 0;
        font-size: 12px;
      }

      legend {
        padding: 0 0 4px;
        color: var(--text-muted);
      }

      label {
        display: flex;
        align-items: center;
        gap: 6px;
        min-height: 24px;
      }
    `,
  ];

  @property({ attribute: false }) reportPage?: ReportPage;
  @state() private parts: Parts = { sources: true, values: true };

  show(): void {
    this.find<Popover>("fl-popover")?.show();
  }

  private async save({ suffix, keepsChoices, write }: Saving): Promise<void> {
    const { snapshot, current } = this.store;
    if (!snapshot) return;
    this.find<Popover>("fl-popover")?.hide();
    const { content, warnings } = await write(snapshot, this.parts);
    download(snapshot.session.name + suffix, content);
    if (keepsChoices) this.store.saved = current.choices;
    if (warnings.length > 0)
      this.store.set({ notice: { text: warnings.map(({ message }) => message).join(" ") } });
  }

  override render(): TemplateResult {
    const item = (saving: Saving): TemplateResult =>
      html`<button class="item" @click=${() => this.store.enqueue(() => this.save(saving))}>
        <b>${saving.label}</b> <small>${saving.description}</small>
      </button>`;
    return html`<fl-popover label="Save or export" width="340">
      <button slot="trigger" class="button quiet" title="Save or export (s)">${icon("download")} Save</button>
      <div class="menu" @keydown=${arrowsThrough(".item, input")}>
        <h3>Save the run</h3>
        ${[RUN_FILE, ...(this.reportPage ? [ofReport(this.reportPage)] : [])].map(item)} ${this.renderParts()}
        <h3>Export the counts</h3>
        ${MATRICES.map(item)}
        ${
          this.store.snapshot?.ranked
            ? html`<h3>Export the ranking</h3>
                ${RANKINGS.map(item)}`
            : nothing
        }
      </div>
    </fl-popover>`;
  }

  private renderParts(): unknown {
    const summary = this.store.snapshot?.summary;
    const [sources, hasValues] = [summary?.sources.length ?? 0, summary?.hasValues];
    if (sources === 0 && !hasValues) return nothing;
    const box = (part: keyof Parts, label: string): TemplateResult =>
      html`<label>
        <input
          type="checkbox"
          .checked=${this.parts[part]}
          @change=${() => (this.parts = { ...this.parts, [part]: !this.parts[part] })}
        />${label}
      </label>`;
    return html`<fieldset>
      <legend>A saved run holds these. Untick what others should not see.</legend>
      ${sources > 0 ? box("sources", `Source text of ${counted(sources, "file")}`) : nothing}
      ${hasValues ? box("values", "Values of calls") : nothing}
      <p class="muted">Paths, names, and the tests' titles and errors always stay in it.</p>
    </fieldset>`;
  }
}
