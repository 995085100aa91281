/** Describes a bug from the dataset's tables and the Dissection catalogue. */
import { readFileSync } from "node:fs";
import { type CatalogEntry, type Class, StudyHandle } from "../../generated/engine.js";
import { guarded } from "../api/error.ts";
import { printable } from "../cli/output.ts";
import { METRICS, sign } from "../site/catalog.ts";
import type { DatasetBug, Row } from "./dataset.ts";

export function describe(bugs: DatasetBug[], catalog: string | undefined): string {
  const study = new StudyHandle({});
  if (catalog) guarded(() => study.learn("catalog", catalog, readFileSync(catalog)));
  return bugs.map((bug) => describeBug(bug, study.entry(bug.name))).join("\n");
}

function describeBug(bug: DatasetBug, entry: CatalogEntry | null): string {
  const row = bug.row("bugs");
  if (!row && !entry) throw bug.lacking("bugs");
  const facts = {
    Project: bug.project,
    ID: `${bug.id}`,
    Repository: bug.repository,
    ...row,
    ...bug.row("commands"),
  };
  const known = Object.entries({ ...facts, ...(entry && factsOf(entry)) }).filter(([, value]) => value);
  const width = Math.max(...known.map(([heading]) => heading.length)) + 2;
  const lines = known.map(([heading, value]) => `${heading}:`.padEnd(width) + value);
  return `${[...lines, ...(entry ? diffOf(entry) : [])].map(printable).join("\n")}\n`;
}

function factsOf({ labels, strayLabels, metrics, failingTests }: CatalogEntry): Row {
  const named = (classes: Class[]): string[] => classes.map(({ name, code }) => `${name} (${code})`);
  return {
    Taxonomy: named(labels.taxonomy).join(" > "),
    "Fix patterns": [...named(labels.fixPatterns), ...strayLabels].join(", "),
    ...Object.fromEntries(METRICS.map(({ key, description }) => [description, metrics[key]?.toString()])),
    "Failing tests listed": `${failingTests.length}`,
  };
}

function diffOf({ diff }: CatalogEntry): string[] {
  return diff.flatMap(({ oldPath, newPath, hunks }) => [
    "",
    `--- ${oldPath ?? "/dev/null"}`,
    `+++ ${newPath ?? "/dev/null"}`,
    ...hunks.flatMap(({ header, lines }) => [
      header,
      ...lines.map((line) => sign(line) + line.text.replaceAll("\t", "    ")),
    ]),
  ]);
}
