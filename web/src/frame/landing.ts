import { css, html, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { exampleRunFile } from "../engine/assets.ts";
import { asInput } from "../files/gather.ts";
import { pickFiles } from "../files/pick.ts";
import { icon, logo } from "../ui/icons.ts";
import { StoreElement } from "../ui/store-element.ts";

const COMMAND = "faultlens why --open";

/** The empty page. */
@customElement("fl-landing")
export class Landing extends StoreElement {
  static override styles = [
    StoreElement.styles,
    css`
      :host {
        overflow: auto;
        background: var(--surface-sunken);
      }

      .sheet {
        display: grid;
        gap: 28px;
        width: min(620px, 100%);
        margin: auto;
        padding: 32px 24px 64px;
        font-size: 14px;
        text-align: center;
      }

      h1 {
        display: flex;
        align-items: center;
        justify-content: center;
        gap: 10px;
        font-size: 32px;
        font-weight: 650;
        letter-spacing: -0.025em;
      }

      h1 + p {
        margin-top: 6px;
        font-size: 16px;
        text-wrap: balance;
      }

      .zone {
        display: grid;
        gap: 6px;
        padding: 40px 24px 36px;
        border: 1.5px dashed var(--line-strong);
        border-radius: 14px;
        background: var(--surface);
      }

      h2 {
        font-size: 17px;
      }

      .zone p {
        text-wrap: balance;
      }

      .actions {
        display: flex;
        flex-wrap: wrap;
        justify-content: center;
        gap: 8px;
        margin-top: 16px;
      }

      .actions .button {
        height: 34px;
        padding: 0 14px;
      }

      .command {
        display: inline-flex;
        align-items: center;
        gap: 10px;
        margin-top: 10px;
        padding: 5px 5px 5px 14px;
        border: 1px solid var(--line);
        border-radius: 8px;
        background: var(--surface);
      }

      .command code {
        font-size: 13px;
        user-select: all;
      }

      small {
        font-size: 12px;
      }
    `,
  ];

  @state() private copied = false;

  private async copy(): Promise<void> {
    await navigator.clipboard.writeText(COMMAND);
    this.copied = true;
  }

  override render(): TemplateResult {
    const { loader } = this.store;
    return html`<div class="sheet">
      <div>
        <h1>${logo(38)} faultlens</h1>
        <p class="muted">When tests fail, find the line to look at, and why.</p>
      </div>
      <div class="zone">
        <h2>Drop a test run here</h2>
        <p class="muted">
          A recording, a BugsJS bug, or coverage for each test with its results: files, folders or archives.
          Several bugs at once make a study of the techniques.
        </p>
        <div class="actions">
          <button class="button primary" @click=${() => loader.replace([asInput(exampleRunFile())])}>
            Try an example
          </button>
          <button class="button" @click=${() => pickFiles(this, "files")}>
            ${icon("file")} Choose files
          </button>
          <button class="button" @click=${() => pickFiles(this, "folder")}>
            ${icon("folder")} Choose a folder
          </button>
        </div>
      </div>
      <div>
        <p class="muted">No run yet? In your project's folder, this runs the tests and opens the answer:</p>
        <div class="command">
          <code>${COMMAND}</code>
          <button
            class="button quiet"
            aria-label=${this.copied ? "Copied" : "Copy the command"}
            ?hidden=${!isSecureContext}
            @click=${this.copy}
          >
            ${icon(this.copied ? "check" : "copy")}
          </button>
        </div>
      </div>
      <small class="muted">Everything happens in your browser. Nothing is sent anywhere.</small>
    </div>`;
  }
}
