import { css, html, nothing, type TemplateResult } from "lit";
import type { Finding, Inventory } from "../../../pkg/generated/engine.js";
import { counted, grouped } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { prose } from "../ui/parts.ts";

/** What each file was taken for: the used ones, then the ignored ones with the reason. */
export function inventoryList({ files }: Inventory): TemplateResult {
  return html`<ul class="inventory">
    ${files.toSorted((a, b) => Number(b.used) - Number(a.used)).map(finding)}
  </ul>`;
}

function finding({ what, used, count, paths }: Finding): TemplateResult {
  return html`<li>
    <details>
      <summary>
        <span class=${used ? "pass" : "muted"}>${icon(used ? "check" : "aside")}</span>
        <span class="what ${used ? "" : "muted"}">${used ? nothing : "Ignored: "}${prose(what)}</span>
        <span class="clip muted">${count === 1 ? paths[0] : counted(count, "file")}</span>
      </summary>
      <p class="mono muted">
        ${paths.join("\n")}${count > paths.length ? `\nand ${grouped(count - paths.length)} more` : ""}
      </p>
    </details>
  </li>`;
}

export const inventoryStyles = css`
  .inventory li + li {
    border-top: 1px solid var(--line);
  }

  .inventory summary {
    display: flex;
    gap: 8px;
    padding: 7px 0;
    cursor: pointer;
  }

  .inventory .what {
    flex: 1;
  }

  .inventory .clip {
    max-width: 45%;
  }

  .inventory p {
    padding: 0 0 8px 24px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
`;
