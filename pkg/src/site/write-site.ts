/** Writes a static site. Files in the folder that are not the site's are left alone. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Evaluation, TestInfo } from "../../generated/engine.js";
import { FaultlensError } from "../api/error.ts";
import { Study, viewOfAllFailures } from "../api/evaluate.ts";
import { withoutUndefined } from "../api/options.ts";
import { type EvaluateOptions, nodePlatform } from "../node/evaluate.ts";
import { replaceFile } from "../node/replace-file.ts";
import { bugPage } from "./bug-page.ts";
import { type Site, type SiteBug, slugOf } from "./layout.ts";
import { listPage } from "./list-page.ts";
import { studyPage } from "./study-page.ts";

export interface SiteOptions extends EvaluateOptions {
  out: string;
  title: string;
}

export interface WrittenSite {
  bugs: SiteBug[];
  evaluation: Evaluation;
}

/** The build puts these beside the command line's bundle. */
const ASSETS = ["site.css", "site.js", "faultlens-viewer.js"];

export async function writeSite(inputs: string[], options: SiteOptions): Promise<WrittenSite> {
  // A study would skip it as an unreadable bug, and the site would quietly lack a viewer.
  const mistyped = inputs.find((path) => !existsSync(path));
  if (mistyped !== undefined)
    throw new FaultlensError(`${mistyped} cannot be read: there is no such file.`, { code: "unreadable" });
  const write = (path: string, content: string | Uint8Array): Promise<void> =>
    replaceFile(join(options.out, path), content);
  const platform = nodePlatform(options);
  const study = new Study(platform, options);
  const { techniques = [], level, weights, dstarAtZero, tieBreak } = options;
  const view = withoutUndefined({
    technique: techniques.find((id) => id !== "all"),
    level,
    weights: weights ?? undefined,
    dstarAtZero,
    tieBreak,
  }) as Record<string, string>;
  const failuresOf = new Map<string, TestInfo[]>();

  const listed = (await study.gather(inputs.map(platform.entry))).flatMap((bug) => {
    const entry = study.handle.entry(bug.name);
    if (!entry) study.handle.skip(bug.name, "The catalogue does not list it.");
    return entry ? [{ ...bug, name: entry.bug }] : [];
  });
  await study.measure(listed, async (bug, run) => {
    if (failuresOf.has(bug)) return;
    const failures = run.tests().filter(({ role }) => role === "failing");
    // With no failure to rank, the viewer would be empty. The bug's page says why it was left out.
    if (failures.length === 0) return;
    const { bytes } = run.exportRun("run", { view: { ...view, ...viewOfAllFailures(run) } });
    await write(`runs/${slugOf(bug)}.js`, runScript(slugOf(bug), bytes));
    failuresOf.set(bug, failures);
  });

  const evaluation = study.handle.evaluation({});
  const bugs = study.handle.catalog().map((entry) => ({
    ...entry,
    slug: slugOf(entry.bug),
    hasRun: failuresOf.has(entry.bug),
    failures: failuresOf.get(entry.bug) ?? [],
    result: evaluation.bugs.find(({ bug }) => bug === entry.bug),
    skipped: evaluation.skipped.find(({ bug }) => bug === entry.bug)?.reason,
  }));
  // Each bug's page says why it was left out, and the whole catalogue's cross table replaces the studied bugs'.
  const tables = evaluation.tables.filter(({ id, main }) =>
    main ? id !== "cross" && id !== "left-out" : id === "catalog-cross",
  );
  const site: Site = {
    title: options.title,
    bugs,
    technique: evaluation.techniques[0],
    level: evaluation.level,
    tables,
  };

  for (const asset of ASSETS) await write(asset, await readFile(new URL(`./${asset}`, import.meta.url)));
  for (const [index, bug] of bugs.entries()) await write(`bugs/${bug.slug}.html`, bugPage(site, bug, index));
  await write("study.html", studyPage(site));
  await write("index.html", listPage(site));
  return { bugs, evaluation };
}

/** A page opened from disk can fetch nothing, but it can run a classic script. */
function runScript(slug: string, runFile: Uint8Array): string {
  return `customElements.whenDefined("faultlens-viewer").then(() => {
  const bytes = Uint8Array.from(atob("${Buffer.from(runFile).toString("base64")}"), (byte) => byte.charCodeAt(0));
  for (const viewer of document.querySelectorAll('faultlens-viewer[data-run="${slug}"]')) {
    viewer.files = [new File([bytes], "${slug}.json.gz")];
  }
});
`;
}
