import { type TemplateResult, html, nothing } from "lit";
import type { Cell, Table } from "../../../pkg/generated/engine.js";
import { icon } from "../ui/icons.ts";

export interface TableActions {
  save(table: Table): void;
  openBug(bug: string): void;
}

export function studyTable(table: Table, actions: TableActions): TemplateResult {
  const { id, title, note, columns, rows } = table;
  const kinds = columns.map((_, column) =>
    rows.some((row) => row[column]?.value != null) ? "number" : "words",
  );
  const cell = ({ text, depth, best }: Cell, column: number): TemplateResult =>
    html`<td class="${kinds[column]} depth-${depth} ${best ? "best" : ""} ${text === "0" ? "muted" : ""}">
      ${
        id === "ranks" && column === 0
          ? html`<button class="link" title="Open in the other views" @click=${() => actions.openBug(text)}>
              ${text}
            </button>`
          : text
      }
    </td>`;
  return html`<section id=${id}>
    <header>
      <h2>${title}</h2>
      <button class="button quiet" aria-label="Save ${title} as CSV" @click=${() => actions.save(table)}>
        ${icon("download")} CSV
      </button>
    </header>
    <div class="scrolls" tabindex="0" role="group" aria-label=${title}>
      <table class="data">
        <thead>
          <tr>
            ${columns.map((heading, column) => html`<th scope="col" class=${kinds[column]}>${heading}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row) =>
              html`<tr>
                ${row.map(cell)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>
    ${note ? html`<p class="muted">${note}</p>` : nothing}
  </section>`;
}
