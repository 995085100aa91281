/** The script of a site's list of bugs: filters, kept in the URL, and sorting. */
import { counted } from "../ui/format.ts";
import { type Facts, filterOf } from "./filter.ts";

const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
const form = byId<HTMLFormElement>("filters");
const table = byId<HTMLTableElement>("bugs");
const inputs = [...form.querySelectorAll("input")];
const bugs = [...table.querySelectorAll<HTMLTableRowElement>("tbody tr")].map((row) => ({
  row,
  facts: JSON.parse(row.dataset.facts ?? "") as Facts,
}));

function chosen(): URLSearchParams {
  const changed = inputs.filter((input) =>
    input.type === "search" ? input.value : input.checked && !input.defaultChecked,
  );
  return new URLSearchParams(changed.map(({ name, value }) => [name, value]));
}

function show(choices: URLSearchParams): void {
  const matches = filterOf(choices);
  for (const { row, facts } of bugs) row.hidden = !matches(facts);
  const shown = bugs.filter(({ row }) => !row.hidden).length;
  byId("count").textContent = `${shown < bugs.length ? `${shown} of ` : ""}${counted(bugs.length, "bug")}`;
  byId("none").hidden = shown > 0;
  byId("clear").hidden = choices.size === 0;
}

function choose(choices: URLSearchParams): void {
  history.replaceState(null, "", choices.size > 0 ? `#${choices}` : location.pathname + location.search);
  show(choices);
}

function followUrl(): void {
  const choices = new URLSearchParams(location.hash.slice(1));
  for (const input of inputs) {
    if (input.type === "search") input.value = choices.get(input.name) ?? "";
    else input.checked = input.defaultChecked || choices.getAll(input.name).includes(input.value);
  }
  for (const fold of form.querySelectorAll("details")) fold.open ||= fold.querySelector(":checked") !== null;
  show(chosen());
}

function sortBy(heading: HTMLTableCellElement): void {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const isNumeric = heading.classList.contains("number");
  const inOrder = isNumeric
    ? (a: string, b: string) => Number(a) - Number(b)
    : new Intl.Collator("en", { numeric: true }).compare;
  const keyed = bugs.map(({ row }) => ({ row, key: row.cells[heading.cellIndex]?.textContent ?? "" }));
  // Empty cells go last in either direction.
  keyed.sort((a, b) => Number(!a.key) - Number(!b.key) || direction * inOrder(a.key, b.key));
  table.tBodies[0]?.append(...keyed.map(({ row }) => row));
}

form.addEventListener("input", () => choose(chosen()));
form.addEventListener("reset", () => choose(new URLSearchParams()));
form.addEventListener("submit", (event) => event.preventDefault());
for (const heading of table.querySelectorAll<HTMLTableCellElement>("thead th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
addEventListener("hashchange", followUrl);
// Going back, a browser restores the form after the script has run.
addEventListener("pageshow", followUrl);
followUrl();
