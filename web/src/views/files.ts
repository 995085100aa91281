import { css, html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { inventoryList, inventoryStyles } from "../files/inventory.ts";
import "../files/list.ts";
import { pickFiles } from "../files/pick.ts";
import type { Snapshot } from "../state/snapshot.ts";
import { counted } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { prose } from "../ui/parts.ts";
import { View } from "./view.ts";

const RECORD = "`faultlens record -- npm test` records them.";

/** What was loaded, what the run holds, and what more it could. */
@customElement("fl-files")
export class FilesView extends View {
  static override styles = [
    View.styles,
    inventoryStyles,
    css`
      .page {
        display: grid;
        grid-template-columns: minmax(0, 820px);
        align-content: start;
        justify-content: center;
        gap: 28px;
        padding: 24px 16px 48px;
        overflow: auto;
        outline: none;
      }

      header {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 8px;
        padding-bottom: 8px;
        border-bottom: 1px solid var(--line-strong);
      }

      h2 {
        flex: 1;
        white-space: nowrap;
      }

      .fact {
        display: flex;
        gap: 8px;
        padding: 7px 0;
        overflow-wrap: anywhere;
      }

      .fact + .fact {
        border-top: 1px solid var(--line);
      }

      .fact b {
        flex: 0 0 130px;
        font-weight: 500;
      }

      .warn {
        color: var(--warn);
      }
    `,
  ];

  override render(): unknown {
    const { snapshot } = this.store;
    if (!snapshot) return nothing;
    const { inventory } = snapshot.session.contents;
    const warnings = [...snapshot.summary.warnings, ...(snapshot.ranked?.warnings ?? [])].map(
      ({ message }) => message,
    );
    return html`<div class="page" tabindex="0">
      ${this.renderMessages("Still missing", inventory.missing)}
      <section>
        <header>
          <h2>Loaded files</h2>
          <button class="button" @click=${() => pickFiles(this, "more")}>${icon("plus")} Add files</button>
          <button class="button" @click=${() => pickFiles(this, "baseline")}>
            ${icon("plus")} Add a baseline
          </button>
        </header>
        <fl-file-list .store=${this.store}></fl-file-list>
      </section>
      <section>
        <header><h2>What they were taken for</h2></header>
        ${inventoryList(inventory)}
      </section>
      ${this.renderMessages("Notes", warnings)}
      <section>
        <header><h2>What this run holds</h2></header>
        <ul>
          ${this.renderContents(snapshot)}
        </ul>
      </section>
    </div>`;
  }

  private renderMessages(title: string, messages: string[]): unknown {
    if (messages.length === 0) return nothing;
    return html`<section>
      <header><h2>${title}</h2></header>
      <ul>
        ${messages.map((message) => html`<li class="fact"><span class="warn">${icon("warning")}</span><span>${prose(message)}</span></li>`)}
      </ul>
    </section>`;
  }

  private renderContents({ summary, roles }: Snapshot): TemplateResult[] {
    const some = (count: number, noun: string): string | false => count > 0 && counted(count, noun);
    const facts: [string, string | false, string][] = [
      [
        "Coverage",
        `${counted(roles.length, "test")} over ${counted(summary.functions, "function")} in ${counted(summary.files, "file")}`,
        "",
      ],
      ["Statements", some(summary.statements, "statement"), `They would rank single lines. ${RECORD}`],
      ["Call stacks", summary.hasStacks && "Recorded", `They would sharpen the count techniques. ${RECORD}`],
      [
        "Calls",
        summary.hasCalls && "Recorded",
        `They would give callers, callees and call sequences. ${RECORD}`,
      ],
      ["Sources", some(summary.sources.length, "file"), "Drop the project's source folder to see the code."],
      [
        "Baseline",
        summary.hasBaseline && "Results of an earlier run",
        "Add the results of an earlier run to set aside tests that already failed there.",
      ],
      [
        "Known faults",
        some(summary.faults.length, "function"),
        "Drop the fix's diff to see where the techniques put the fault.",
      ],
    ];
    return facts.map(
      ([name, held, hint]) =>
        html`<li class="fact">
          <span class=${held ? "pass" : "muted"}>${icon(held ? "check" : "aside")}</span><b>${name}</b>
          <span class=${held ? "" : "muted"}>${held || prose(`None. ${hint}`)}</span>
        </li>`,
    );
  }
}
