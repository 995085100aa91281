/** study.html: the tables of `faultlens evaluate`. */
import type { Cell, Table } from "../../generated/engine.js";
import { type Html, markup } from "./html.ts";
import { type Site, page } from "./layout.ts";

export function studyPage(site: Site): string {
  const main = markup`<main class="sheet"><div class="headline"><h1>Study</h1></div>${site.tables.map(section)}</main>`;
  return page(site, { name: "Study", current: "study.html", main });
}

function section({ id, title, note, columns, rows }: Table): Html {
  const kind = (column: number): string => (rows.some((row) => row[column]?.value != null) ? "number" : "");
  const cell = ({ text, depth, best }: Cell, column: number): Html =>
    markup`<td class="${kind(column)} ${best && "best"} ${depth > 0 && "subclass"} ${text === "0" && "muted"}">${text}</td>`;
  return markup`<section id="${id}">
    <h2>${title}</h2>
    <div class="scrolls" tabindex="0" role="group" aria-label="${title}"><table class="data">
      <thead><tr>${columns.map((heading, column) => markup`<th scope="col" class="${kind(column)}">${heading}</th>`)}</tr></thead>
      <tbody>${rows.map((row) => markup`<tr>${row.map(cell)}</tr>`)}</tbody>
    </table></div>
    ${note && markup`<p class="muted">${note}</p>`}
  </section>`;
}
