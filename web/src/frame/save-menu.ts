import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { RankingFormat, RunFormat, Warning } from "../../../pkg/generated/engine.js";
import { toBase64 } from "../engine/base64.ts";
import type { Snapshot } from "../state/snapshot.ts";
import { menu } from "../styles/menu.ts";
import { arrowsThrough } from "../ui/arrows.ts";
import { download } from "../ui/download.ts";
import { icon } from "../ui/icons.ts";
import type { Popover } from "../ui/popover.ts";
import { StoreElement } from "../ui/store-element.ts";

export type ReportPage = (name: string, runFileBase64: string) => string;

interface Saving {
  label: string;
  description: string;
  suffix: string;
  write(snapshot: Snapshot): Promise<{ content: BlobPart; warnings: Warning[] }>;
}

function ofRun(format: RunFormat, label: string, suffix: string, description: string): Saving {
  const write: Saving["write"] = async ({ session }) => {
    const { bytes, warnings } = await session.run.exportRun(format);
    return { content: bytes, warnings };
  };
  return { label, description, suffix, write };
}

function ofRanking(format: RankingFormat, label: string, suffix: string, description: string): Saving {
  // A ranking's warnings are those that the page already shows.
  const write: Saving["write"] = async ({ session, options }) => ({
    content: (await session.run.exportRanking(format, options)).text,
    warnings: [],
  });
  return { label, description, suffix, write };
}

const RUN_FILE = ofRun("run", "Run file", ".json.gz", "Everything, with your choices, to open again later");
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
  const write: Saving["write"] = async (snapshot) => {
    const { content, warnings } = await RUN_FILE.write(snapshot);
    return { content: page(snapshot.session.input.name, await toBase64(content)), warnings };
  };
  return {
    label: "HTML report",
    description: "This page with the run inside, as one file",
    suffix: ".html",
    write,
  };
}

@customElement("fl-save-menu")
export class SaveMenu extends StoreElement {
  static override styles = [StoreElement.styles, menu];

  @property({ attribute: false }) reportPage?: ReportPage;

  show(): void {
    this.find<Popover>("fl-popover")?.show();
  }

  private async save({ suffix, write }: Saving): Promise<void> {
    const { snapshot } = this.store;
    if (!snapshot) return;
    this.find<Popover>("fl-popover")?.hide();
    const { content, warnings } = await write(snapshot);
    download(snapshot.session.input.name + suffix, content);
    if (warnings.length > 0)
      this.store.set({ notice: { text: warnings.map(({ message }) => message).join(" ") } });
  }

  override render(): TemplateResult {
    const item = (saving: Saving): TemplateResult =>
      html`<button class="item" @click=${() => this.store.track(this.save(saving))}>
        <b>${saving.label}</b> <small>${saving.description}</small>
      </button>`;
    return html`<fl-popover label="Save or export" width="340">
      <button slot="trigger" class="button quiet" title="Save or export (s)">${icon("download")} Save</button>
      <div class="menu" @keydown=${arrowsThrough(".item")}>
        <h3>Save the run</h3>
        ${[RUN_FILE, ...(this.reportPage ? [ofReport(this.reportPage)] : []), ...MATRICES].map(item)}
        ${
          this.store.snapshot?.ranked
            ? html`<h3>Export the ranking</h3>
                ${RANKINGS.map(item)}`
            : nothing
        }
      </div>
    </fl-popover>`;
  }
}
