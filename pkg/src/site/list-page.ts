/** index.html: every bug in one table, beside the filters. The site's script only hides and reorders rows. */
import type { Class } from "../../generated/engine.js";
import { METRICS } from "./catalog.ts";
import { type Content, type Html, markup } from "./html.ts";
import { type Site, type SiteBug, narrowest, page } from "./layout.ts";

interface Facet {
  /** The name of its parameter in the page's URL. */
  name: string;
  heading: string;
  classesOf(bug: SiteBug): Class[];
}

const FACETS: Facet[] = [
  {
    name: "project",
    heading: "Project",
    classesOf: ({ labels: { project } }) => [{ code: project, name: project, depth: 0 }],
  },
  { name: "taxonomy", heading: "Taxonomy", classesOf: ({ labels }) => labels.taxonomy },
  { name: "fix", heading: "Fix pattern", classesOf: ({ labels }) => labels.fixPatterns },
];

export function listPage(site: Site): string {
  const { bugs, technique } = site;
  const hasRuns = bugs.some(({ hasRun }) => hasRun);
  const heading = (text: string, title: string, kind = "number"): Html =>
    markup`<th scope="col" class="${kind}" data-sort="${text.toLowerCase().replace(" ", "-")}"><button type="button" title="Sort by ${title.toLowerCase()}">${text}</button></th>`;
  const main = markup`<div class="listing">
    <form id="filters" aria-label="Filters">
      <input type="search" name="search" placeholder="Search by bug, file or label" aria-label="Search">
      <div class="match" role="radiogroup" aria-label="How filters combine">
        <label><input type="radio" name="match" value="each" checked> Match one in each group</label>
        <label><input type="radio" name="match" value="any"> Match any</label>
        <label><input type="radio" name="match" value="all"> Match all</label>
      </div>
      ${
        hasRuns &&
        choice(
          "coverage",
          "yes",
          "Only with coverage",
          bugs.filter(({ hasRun }) => hasRun),
        )
      }
      ${FACETS.map((facet) => markup`<fieldset><legend>${facet.heading}</legend>${tree(facet, bugs, 0, "")}</fieldset>`)}
    </form>
    <main>
      <div class="headline">
        <h1 id="count" aria-live="polite">${bugs.length} ${bugs.length === 1 ? "bug" : "bugs"}</h1>
        <button id="clear" class="link" type="reset" form="filters" hidden>Clear filters</button>
      </div>
      <p id="unknown" class="notice warning" role="status" hidden></p>
      <table id="bugs" class="data">
        <thead><tr>
          ${heading("Bug", "name", "")}${heading("Taxonomy", "taxonomy", "")}${heading("Fix patterns", "fix patterns", "")}
          ${METRICS.map((metric) => heading(metric.heading, metric.description))}${heading("Listed", "the tests that the catalogue lists as failing, for whatever reason")}
          ${hasRuns && heading("Failing", "the tests that expose the bug")}
          ${technique && heading("Rank", `the rank of the fault under ${technique}`)}
        </tr></thead>
        <tbody>${bugs.map((bug) => row(bug, hasRuns, technique))}</tbody>
      </table>
      <p id="none" class="muted" hidden>No bug matches these filters.</p>
    </main>
  </div>
  <script src="site.js"></script>`;
  return page(site, { current: "index.html", main });
}

function choice(name: string, value: string, text: string, bugs: SiteBug[]): Html {
  return markup`<label class="choice"><input type="checkbox" name="${name}" value="${value}">
    <span>${text}</span><span class="number muted">${bugs.length}</span></label>`;
}

/** A checkbox for each class at one depth, with its subclasses folded under it. */
function tree(facet: Facet, bugs: SiteBug[], depth: number, prefix: string): Content {
  const here = bugs
    .flatMap(facet.classesOf)
    .filter((one) => one.depth === depth && one.code.startsWith(prefix));
  const classes = [...new Map(here.map((one) => [one.code, one])).values()];
  classes.sort((a, b) => a.name.localeCompare(b.name, "en"));
  const items = classes.map(({ code, name }) => {
    const members = bugs.filter((bug) => facet.classesOf(bug).some((one) => one.code === code));
    const below = tree(facet, members, depth + 1, `${code}-`);
    const folded =
      below && markup`<details><summary aria-label="Kinds of ${name}"></summary>${below}</details>`;
    return markup`<li>${choice(facet.name, code, name, members)}${folded}</li>`;
  });
  return items.length > 0 && markup`<ul>${items}</ul>`;
}

function row(bug: SiteBug, hasRuns: boolean, technique: string | undefined): Html {
  const classes = FACETS.flatMap((facet) => facet.classesOf(bug).map(({ code }) => `${facet.name}=${code}`));
  const names = FACETS.flatMap((facet) => facet.classesOf(bug).map(({ name, code }) => `${name} ${code}`));
  const words = [bug.bug, ...bug.diff.map((file) => file.newPath ?? file.oldPath), ...names]
    .join(" ")
    .toLowerCase();
  const facts = JSON.stringify({ classes, words, hasRun: bug.hasRun });
  const number = (value: Content): Html => markup`<td class="number">${value}</td>`;
  return markup`<tr data-facts="${facts}">
    <th scope="row"><a href="bugs/${bug.slug}.html">${bug.bug}</a></th>
    <td title="${bug.labels.taxonomy.map(({ name }) => name).join(" › ")}">${narrowest(bug.labels.taxonomy)
      .map(({ name }) => name)
      .join(", ")}</td>
    <td>${narrowest(bug.labels.fixPatterns).map(({ code, name }) => markup`<span class="badge" title="${name}">${code}</span> `)}</td>
    ${METRICS.map(({ key }) => number(bug.metrics[key]))}${number(bug.failingTests.length)}
    ${hasRuns && number(bug.hasRun && bug.failures.length)}
    ${technique && number(bug.result?.ranks[technique])}
  </tr>`;
}
