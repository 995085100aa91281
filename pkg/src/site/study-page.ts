/** study.html: the tables of `faultlens evaluate`. */
import type { Cell, Table } from "../../generated/engine.js";
import { type Content, type Html, markup } from "./html.ts";
import { type Site, page } from "./layout.ts";

export function studyPage(site: Site): string {
  const main = markup`<main class="sheet narrow"><div class="headline"><h1>Study</h1></div>${site.tables.map((table) => section(site, table))}</main>`;
  return page(site, { name: "Study", current: "study.html", main });
}

function section({ bugs }: Site, { id, title, note, columns, rows }: Table): Html {
  const isPlotted = id === "distribution";
  const kind = (column: number): string => (rows.some((row) => row[column]?.value != null) ? "number" : "");
  const linked = (text: string, column: number): Content => {
    const bug = columns[column] === "bug" && bugs.find(({ bug }) => bug === text);
    return bug ? markup`<a href="bugs/${bug.slug}.html">${text}</a>` : text;
  };
  const cell = ({ text, depth, best }: Cell, column: number): Html =>
    markup`<td class="${kind(column)} ${best && "best"} ${depth > 0 && "subclass"} ${text === "0" && "muted"}">${linked(text, column)}</td>`;
  return markup`<section id="${id}">
    <h2>${title}</h2>
    <div class="scrolls" tabindex="0" role="group" aria-label="${title}"><table class="data">
      <thead><tr>${columns.map((heading, column) => markup`<th scope="col" class="${kind(column)}">${heading}</th>`)}${isPlotted && markup`<td></td>`}</tr></thead>
      <tbody>${rows.map((row) => markup`<tr>${row.map(cell)}${isPlotted && bar(row)}</tr>`)}</tbody>
    </table></div>
    ${note && markup`<p class="muted">${note}</p>`}
  </section>`;
}

/** A row's shares of Top-1 to Top-10, and the rest, as bands that fade. */
function bar(row: Cell[]): Html {
  const ends = [...row.slice(2, 6).map(({ value }) => value ?? 0), 1];
  const bands = ends.map((end, band) => {
    const share = end - (ends[band - 1] ?? 0);
    return share > 0 && markup`<span style="flex: ${share}; --strength: ${100 - 25 * band}%"></span>`;
  });
  return markup`<td><div class="bar">${bands}</div></td>`;
}
