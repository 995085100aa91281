/** The script of a site's list of bugs: filters and sorting, both kept in the URL. */
import { counted } from "../ui/format.ts";
import { type Facts, filterOf, matchOf } from "./filter.ts";

const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
const form = byId<HTMLFormElement>("filters");
const table = byId<HTMLTableElement>("bugs");
const inputs = [...form.querySelectorAll("input")];
const headings = [...table.querySelectorAll<HTMLTableCellElement>("thead th")];
const bugs = [...table.querySelectorAll<HTMLTableRowElement>("tbody tr")].map((row) => ({
  row,
  facts: JSON.parse(row.dataset.facts ?? "") as Facts,
}));

/** The filters that the form shows. `match` is left out where the rest implies it. */
function chosen(): URLSearchParams {
  const set = inputs.filter((input) => (input.type === "search" ? input.value : input.checked));
  const choices = new URLSearchParams(set.map(({ name, value }) => [name, value]));
  const shorter = new URLSearchParams([...choices].filter(([name]) => name !== "match"));
  return matchOf(shorter) === matchOf(choices) ? shorter : choices;
}

function inUrl(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

/** `order` is a column's name, after a minus if it is descending. */
function choose(filters: URLSearchParams, order = inUrl().get("sort")): void {
  const hash = `${new URLSearchParams([...filters, ...(order ? [["sort", order]] : [])])}`;
  history.replaceState(null, "", hash ? `#${hash}` : location.pathname + location.search);
  filter(filters);
}

function followUrl(): void {
  const choices = inUrl();
  choices.set("match", matchOf(choices));
  for (const input of inputs) {
    if (input.type === "search") input.value = choices.get(input.name) ?? "";
    else input.checked = choices.getAll(input.name).includes(input.value);
  }
  for (const fold of form.querySelectorAll("details")) fold.open ||= fold.querySelector(":checked") !== null;
  filter(chosen());
  sort(choices.get("sort") ?? "");
}

function filter(filters: URLSearchParams): void {
  const matches = filterOf(filters);
  for (const { row, facts } of bugs) row.hidden = !matches(facts);
  const shown = bugs.filter(({ row }) => !row.hidden).length;
  byId("count").textContent = `${shown < bugs.length ? `${shown} of ` : ""}${counted(bugs.length, "bug")}`;
  byId("none").hidden = shown > 0;
  byId("clear").hidden = filters.size === 0;
}

/** With no such column, the bugs are in the catalogue's order. */
function sort(order: string): void {
  const direction = order.startsWith("-") ? -1 : 1;
  const heading = headings.find(({ dataset }) => dataset.sort === order.replace(/^-/, ""));
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading?.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const inOrder = heading?.classList.contains("number")
    ? (a: string, b: string) => Number(a) - Number(b)
    : new Intl.Collator("en", { numeric: true }).compare;
  const keyed = bugs.map(({ row }) => ({
    row,
    key: (heading && row.cells[heading.cellIndex]?.textContent) ?? "",
  }));
  // Empty cells go last in either direction.
  keyed.sort((a, b) => Number(!a.key) - Number(!b.key) || direction * inOrder(a.key, b.key));
  table.tBodies[0]?.append(...keyed.map(({ row }) => row));
}

form.addEventListener("input", () => choose(chosen()));
form.addEventListener("reset", () => choose(new URLSearchParams()));
form.addEventListener("submit", (event) => event.preventDefault());
for (const heading of headings) {
  heading.addEventListener("click", () => {
    const order = `${heading.getAttribute("aria-sort") === "ascending" ? "-" : ""}${heading.dataset.sort}`;
    choose(chosen(), order);
    sort(order);
  });
}
addEventListener("hashchange", followUrl);
// Going back, a browser restores the form after the script has run.
addEventListener("pageshow", followUrl);
followUrl();
