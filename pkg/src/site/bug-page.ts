/** One bug's page: its labels, its fix, the viewer if it has a run, and its failing tests. */
import type { BugResult, Class, DiffLine, FileDiff } from "../../generated/engine.js";
import { METRICS, sign } from "./catalog.ts";
import { type Content, type Html, markup } from "./html.ts";
import { type Site, type SiteBug, narrowest, page } from "./layout.ts";

/** A longer list of failing tests starts folded. */
const TESTS_UNFOLDED = 12;
const LINE_KINDS = { "+": "added", "-": "removed", " ": "context" };

export function bugPage(site: Site, bug: SiteBug, index: number): string {
  const neighbour = (other: SiteBug | undefined, relation: string, text: string): Content =>
    other &&
    markup`<a class="button" rel="${relation}" href="${other.slug}.html">${text.replace("%", () => other.bug)}</a>`;
  const main = markup`<main class="sheet">
    <div class="headline">
      <h1>${bug.bug}</h1><span class="spacer"></span>
      ${neighbour(site.bugs[index - 1], "prev", "← %")}${neighbour(site.bugs[index + 1], "next", "% →")}
    </div>
    ${labels(bug)}
    <dl class="figures">
      ${METRICS.map(({ key, description }) => figure(description, bug.metrics[key] ?? "–"))}
    </dl>
    <section>
      <h2>The fix</h2>
      ${bug.diff.map(fileDiff)}${bug.diffProblem && markup`<p class="notice warning">${bug.diffProblem}</p>`}
    </section>    ${failingTests(bug)}
    ${(bug.hasRun || bug.skipped !== undefined) && localization(site, bug)}  </main>`;
  return page(site, { name: bug.bug, root: "../", main });
}

function labels({ labels: { project, taxonomy, fixPatterns }, strayLabels }: SiteBug): Html {
  const link = (facet: string, { code, name }: Omit<Class, "depth">, text = name): Html =>
    markup`<a href="../index.html#${new URLSearchParams({ [facet]: code }).toString()}">${text}</a>`;
  const between = (separator: string, items: Content[]): Content =>
    items.length > 0 ? items.map((item, index) => [index > 0 && separator, item]) : "None";
  const patterns = narrowest(fixPatterns).map((one) => link("fix", one, `${one.name} (${one.code})`));
  return markup`<dl class="labels">
    <dt>Project</dt><dd>${link("project", { code: project, name: project })}</dd>
    <dt>Taxonomy</dt><dd>${between(
      " › ",
      taxonomy.map((one) => link("taxonomy", one)),
    )}</dd>
    <dt>Fix patterns</dt><dd>${between(", ", patterns)}</dd>
    ${strayLabels.length > 0 && markup`<dt>Unknown labels</dt><dd>${strayLabels.join(", ")}</dd>`}
  </dl>`;
}

function figure(name: string, value: Content): Html {
  return markup`<div><dt>${name}</dt><dd>${value}</dd></div>`;
}

function fileDiff({ oldPath, newPath, hunks }: FileDiff): Html {
  const line = (one: DiffLine): Html =>
    markup`<tr class="${LINE_KINDS[sign(one)]}"><td>${one.old}</td><td>${one.new}</td><td>${sign(one)}${one.text}</td></tr>`;
  const status = (!oldPath && "new") || (!newPath && "deleted") || (oldPath !== newPath && `was ${oldPath}`);
  return markup`<table class="diff">
    <caption>${newPath ?? oldPath} ${status && markup`<span class="badge">${status}</span>`}</caption>
    ${hunks.map(({ header, lines }) => markup`<tbody><tr class="hunk"><td></td><td></td><td>${header}</td></tr>${lines.map(line)}</tbody>`)}
  </table>`;
}

function localization({ technique, level }: Site, { slug, hasRun, result, skipped }: SiteBug): Html {
  const viewer = markup`<faultlens-viewer data-run="${slug}" level="${level}" ${technique && markup`technique="${technique}"`}></faultlens-viewer>
    <script defer src="../faultlens-viewer.js"></script>
    <script defer src="../runs/${slug}.js"></script>`;
  return markup`<section>
    <h2>Fault localization</h2>
    ${skipped && markup`<p class="notice warning">${skipped}</p>`}${result && ranks(result)}${hasRun && viewer}
  </section>`;
}

function ranks({ faults, ranks, reachable }: BugResult): Html {
  const places = faults.map(
    ({ name, file, line }) =>
      markup`<li><code>${name}</code> <span class="muted">${file}${line && `:${line}`}</span></li>`,
  );
  return markup`${!reachable && markup`<p class="notice warning">No failing test runs the faulty code, so no technique can find it.</p>`}
    <dl class="labels"><dt>Faulty</dt><dd><ul>${places}</ul></dd></dl>
    <dl class="figures">${Object.entries(ranks).map(([technique, rank]) => figure(`Rank under ${technique}`, rank))}</dl>`;
}

/** BugsJS's catalogue lists what fails in the old suite too, so the run's own failures come first. */
function failingTests({ failures, failingTests: listed }: SiteBug): Html {
  const list = (summary: string, tests: Content[], isOpen: boolean): Content =>
    tests.length > 0 &&
    markup`<details ${isOpen && tests.length <= TESTS_UNFOLDED && "open"}>
      <summary class="muted">${summary}: ${tests.length}</summary>
      <ul class="tests">${tests.map((test) => markup`<li>${test}</li>`)}</ul>
    </details>`;
  const exposing = failures.map(
    ({ name, error }) =>
      markup`${name} ${error && markup`<code class="fail">${error.message.split("\n")[0]}</code>`}`,
  );
  return markup`<section>
    <h2>Failing tests</h2>
    ${list("Tests that expose the bug", exposing, true)}
    ${list("Tests that the catalogue lists as failing, for whatever reason", listed, failures.length === 0)}
    ${failures.length + listed.length === 0 && markup`<p class="muted">The catalogue lists none.</p>`}
  </section>`;
}
