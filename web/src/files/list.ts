import { css, html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { type DiffRole, useDiffAs } from "../state/loading/moves.ts";
import { counted } from "../ui/format.ts";
import { icon, iconButton } from "../ui/icons.ts";
import { type Choice, segmented } from "../ui/parts.ts";
import { StoreElement } from "../ui/store-element.ts";
import type { Entry } from "./entries.ts";

/** Per-test coverage can come as thousands of loose files. */
const SHOWN_AT_FIRST = 20;
const DIFF_CHOICES: Choice<DiffRole>[] = [
  { value: "change", label: "Change", title: "It broke the tests, so its lines are suspects" },
  { value: "fix", label: "Fix", title: "It repairs the bug, so it marks the known faults" },
];

/** The files and folders that the page holds. Each can be taken off the list. */
@customElement("fl-file-list")
export class FileList extends StoreElement {
  static override styles = [
    StoreElement.styles,
    css`
      li {
        display: flex;
        align-items: center;
        gap: 8px;
        min-height: 38px;
      }

      li + li {
        border-top: 1px solid var(--line);
      }

      .count {
        flex: 1 0 auto;
      }
    `,
  ];

  @state() private showsAll = false;

  override render(): TemplateResult {
    const { entries } = this.store.current;
    const shown = this.showsAll ? entries : entries.slice(0, SHOWN_AT_FIRST);
    const diffs = this.store.snapshot?.session.diffs ?? [];
    const more = html`<li>
      <button class="link" @click=${() => (this.showsAll = true)}>Show all ${entries.length}</button>
    </li>`;
    return html`<ul>
      ${shown.map((entry) => this.renderEntry(entry, diffs.includes(entry)))}
      ${shown.length < entries.length ? more : nothing}
    </ul>`;
  }

  private renderEntry(entry: Entry, isDiff: boolean): TemplateResult {
    const { name, files, role } = entry;
    const { loader } = this.store;
    const isFolder = files[0]?.path !== name;
    const use = (as: DiffRole): void => void loader.make((step) => useDiffAs(step, entry, as));
    return html`<li>
      <span class="muted">${icon(isFolder ? "folder" : "file")}</span>
      <span class="name clip" title=${name}>${name}</span>
      <span class="count muted">${isFolder ? counted(files.length, "file") : nothing}</span>
      ${role === "baseline" ? html`<span class="badge">baseline</span>` : nothing}
      ${isDiff ? segmented(`Use ${name} as`, DIFF_CHOICES, role === "change" ? role : "fix", use) : nothing}
      ${iconButton("cross", `Remove ${name}`, () => void loader.remove(entry))}
    </li>`;
  }
}
