import { css, html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { useDiffAs } from "../state/loading/moves.ts";
import type { DiffRole } from "../state/session.ts";
import { counted } from "../ui/format.ts";
import { icon, iconButton } from "../ui/icons.ts";
import { type Choice, segmented } from "../ui/parts.ts";
import { StoreElement } from "../ui/store-element.ts";
import type { Entry } from "./entries.ts";

/** Per-test coverage can come as thousands of loose files. */
const SHOWN_AT_FIRST = 20;
const CHANGE: Choice<DiffRole> = {
  value: "change",
  label: "Change",
  title: "It broke the tests, so its lines are suspects",
};
const FIX: Choice<DiffRole> = {
  value: "fix",
  label: "Fix",
  title: "It repairs the bug, so it marks the known faults",
};
const ALREADY_APPLIED = {
  ...FIX,
  disabled: true,
  title: "The code that ran already has this diff, so it cannot be the fix",
};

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
    const more = html`<li>
      <button class="link" @click=${() => (this.showsAll = true)}>Show all ${entries.length}</button>
    </li>`;
    return html`<ul>
      ${shown.map((entry) => this.renderEntry(entry))} ${shown.length < entries.length ? more : nothing}
    </ul>`;
  }

  private renderEntry(entry: Entry): TemplateResult {
    const { name, files, role } = entry;
    const { loader } = this.store;
    const isFolder = files[0]?.path !== name;
    const session = this.store.snapshot?.session;
    const usedAs = session?.roleOfDiff(entry);
    const uses = [CHANGE, usedAs === "change" && !role ? ALREADY_APPLIED : FIX];
    const use = (as: DiffRole): void => void loader.make((step) => useDiffAs(step, entry, as, session));
    return html`<li>
      <span class="muted">${icon(isFolder ? "folder" : "file")}</span>
      <span class="name clip" title=${name}>${name}</span>
      <span class="count muted">${isFolder ? counted(files.length, "file") : nothing}</span>
      ${role === "baseline" ? html`<span class="badge">baseline</span>` : nothing}
      ${usedAs ? segmented(`Use ${name} as`, uses, usedAs, use) : nothing}
      ${iconButton("cross", `Remove ${name}`, () => void loader.remove(entry))}
    </li>`;
  }
}
