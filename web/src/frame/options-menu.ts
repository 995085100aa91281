import { css, html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { RankOptions, Selection } from "../../../pkg/generated/engine.js";
import { leaveOut, suspectAgain } from "../state/edits.ts";
import type { Snapshot } from "../state/snapshot.ts";
import { location } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { type Choice, segmented } from "../ui/parts.ts";
import { Query } from "../ui/query.ts";
import { fieldValue, StoreElement } from "../ui/store-element.ts";

/** The techniques' options, and the code that the user has ruled out. */
@customElement("fl-options-menu")
export class OptionsMenu extends StoreElement {
  static override styles = [
    StoreElement.styles,
    css`
      :host {
        flex-direction: row;
        gap: 4px;
      }

      .form {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 14px;
        padding: 14px 16px 16px;
      }

      h3 {
        margin-bottom: 4px;
        color: var(--text);
      }

      input {
        width: 100%;
      }

      li {
        display: flex;
        justify-content: space-between;
        gap: 12px;
        line-height: 26px;
      }

      li button {
        flex: none;
      }
    `,
  ];

  private readonly functions = new Query(
    this,
    () => [],
    async ({ session }) => (await session.level("function")).elements,
  );

  private option<Key extends keyof RankOptions>(
    key: Key,
    title: string,
    current: RankOptions[Key],
    choices: Choice<RankOptions[Key]>[],
  ): TemplateResult {
    return html`<div>
      <h3>${title}</h3>
      ${segmented(title, choices, current, (value) => this.store.setOptions({ [key]: value }))}
    </div>`;
  }

  override render(): unknown {
    const { snapshot, options } = this.store.state;
    if (!snapshot) return nothing;
    const hasStacks = snapshot.summary.hasStacks && options.level !== "statement";
    const exclude = (event: Event): void =>
      this.store.edit(
        leaveOut(
          fieldValue(event)
            .split(/\s*,\s*(?![^{]*\})/)
            .map((glob) => glob.trim())
            .filter(Boolean),
        ),
      );
    return html`<fl-popover label="Options" width="340">
        <button slot="trigger" class="button quiet" aria-label="Options" title="Options">
          ${icon("options")}
        </button>
        <div class="form">
          ${this.option(
            "weights",
            "What count techniques count",
            options.weights ?? (hasStacks ? "stacks" : "calls"),
            [
              { value: "calls", label: "Calls" },
              {
                value: "stacks",
                label: "Call stacks",
                disabled: !hasStacks,
                title:
                  "Occurrences in unique deepest call stacks, which faultlens record records for functions",
              },
            ],
          )}
          ${this.option("tieBreak", "Equal scores", options.tieBreak ?? "none", [
            { value: "none", label: "Share a rank" },
            { value: "calls", label: "Most called first" },
          ])}
          ${this.option("dstarAtZero", "DStar's score when ep + nf = 0", options.dstarAtZero ?? "infinity", [
            { value: "infinity", label: "Infinity" },
            { value: "zero", label: "Zero" },
            { value: "numerator", label: "ef²" },
          ])}
          <label
            ><h3>Leave out paths</h3>
            <input
              type="text"
              placeholder="vendor/, **/*.gen.js"
              spellcheck="false"
              .value=${snapshot.selection.exclude?.join(", ") ?? ""}
              @change=${exclude}
          /></label>
        </div>
      </fl-popover>
      ${this.renderCleared(snapshot)}`;
  }

  private renderCleared({ selection }: Snapshot): unknown {
    const { clearedFunctions = [], clearedFiles = [], clearedLines = [] } = selection;
    const count = clearedFunctions.length + clearedFiles.length + clearedLines.length;
    if (count === 0) return nothing;
    const item = (name: string | undefined, cleared: Selection): TemplateResult =>
      html`<li>
        <span class="clip mono">${name}</span
        ><button class="link" @click=${() => this.store.edit(suspectAgain(cleared))}>Suspect again</button>
      </li>`;
    return html`<fl-popover label="Not the bug" width="380">
      <button slot="trigger" class="button quiet">${icon("cleared")} ${count} ruled out</button>
      <div class="form">
        <div>
          <h3>Marked as not the bug</h3>
          <ul>
            ${clearedFunctions.map((id) => item(this.functions.value?.[id]?.name, { clearedFunctions: [id] }))}
            ${clearedFiles.map((path) => item(path, { clearedFiles: [path] }))}
            ${clearedLines.map((place) => item(location(place), { clearedLines: [place] }))}
          </ul>
        </div>
      </div>
    </fl-popover>`;
  }
}
