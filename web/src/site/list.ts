/** The script of a site's list of bugs: filters and sorting, both kept in the URL. */
import { counted } from "../ui/format.ts";
import { type Facts, filterOf } from "./filter.ts";

const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
const form = byId<HTMLFormElement>("filters");
const table = byId<HTMLTableElement>("bugs");
const inputs = [...form.querySelectorAll("input")];
const headings = [...table.querySelectorAll<HTMLTableCellElement>("thead th")];
const bugs = [...table.querySelectorAll<HTMLTableRowElement>("tbody tr")].map((row) => ({
  row,
  facts: JSON.parse(row.dataset.facts ?? "") as Facts,
}));

/** The filters that the form shows, without the default `match`. */
function chosen(): URLSearchParams {
  const set = inputs.filter((input) =>
    input.type === "search" ? input.value : input.checked && !input.defaultChecked,
  );
  return new URLSearchParams(set.map(({ name, value }) => [name, value]));
}

/** An address is typed by people too, so case does not count, nor a heading's space. */
function isSame(a = "", b = ""): boolean {
  const plain = (text: string): string => text.toLowerCase().replaceAll(" ", "-");
  return plain(a) === plain(b);
}

function headingFor(order: string): HTMLTableCellElement | undefined {
  return headings.find(({ dataset }) => isSame(dataset.sort, order.replace(/^-/, "")));
}

function isUnderstood([name, value]: [string, string]): boolean {
  if (name === "sort") return headingFor(value) !== undefined;
  return inputs.some(
    (input) => input.name === name && (input.type === "search" || isSame(input.value, value)),
  );
}

function reportUnknown(choices: URLSearchParams): void {
  const unknown = [...choices].filter((choice) => !isUnderstood(choice)).map((choice) => choice.join("="));
  byId("unknown").textContent =
    `This list has no ${unknown.join(" and no ")}, so the address is followed without that.`;
  byId("unknown").hidden = unknown.length === 0;
}

function inUrl(): URLSearchParams {
  const written = [...new URLSearchParams(location.hash.slice(1))];
  return new URLSearchParams(written.map(([name, value]) => [name.toLowerCase(), value]));
}

/** `order` is a column's name, after a minus if it is descending. */
function choose(filters: URLSearchParams, order = inUrl().get("sort")): void {
  const hash = `${new URLSearchParams([...filters, ...(order ? [["sort", order]] : [])])}`;
  history.replaceState(null, "", hash ? `#${hash}` : location.pathname + location.search);
  reportUnknown(inUrl());
  filter(filters);
}

function followUrl(): void {
  const choices = inUrl();
  reportUnknown(choices);
  for (const input of inputs) {
    if (input.type === "search") input.value = choices.get(input.name) ?? "";
    // The default comes first among its radio buttons, so a later one that is named takes its place.
    else
      input.checked =
        input.defaultChecked || choices.getAll(input.name).some((value) => isSame(value, input.value));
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
  const heading = headingFor(order);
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
