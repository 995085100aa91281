// Works out which rows make up each test, and which are shared.
import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { Failure, Order, Outcome, Result } from "../protocol.ts";
import { projectPath } from "../settings.ts";
import type { JournalRecord, JournalRow } from "./journals.ts";
import { secondaryFailures } from "./secondary.ts";

export interface PlannedTest {
  name: string;
  outcome: Outcome;
  file?: string;
  line?: number;
  /** The file that the runner loaded to find it. */
  entry?: string;
  error?: Failure;
  flaky?: true;
  hook?: true;
  /** It failed only because something else did. */
  secondary?: true;
  unfinished: boolean;
  unhandled?: boolean;
  journal: JournalRecord;
  order?: Order;
  own: JournalRow[];
  shared: JournalRow[];
}

const UNFINISHED: Failure = { message: "The process ended before this finished." };

/** Leaves out colours, the recorder's own frames and where the project happens to be. */
function tidy(text: string, root: string): string {
  return stripVTControlCharacters(text)
    .replace(/\n\s+at .*[\\/]record[\\/]preload\.cjs:.*/g, "")
    .replaceAll(`${pathToFileURL(root).href}/`, "")
    .replaceAll(root + sep, "");
}

function tidyFailure(error: Failure, root: string): Failure {
  const entries = Object.entries(error) as [string, string][];
  return Object.fromEntries(entries.map(([field, text]) => [field, tidy(text, root)])) as unknown as Failure;
}

function grouped<T>(entries: [number, T][]): (key: number) => T[] {
  const groups = new Map<number, T[]>();
  for (const [key, value] of entries) {
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(value);
  }
  return (key) => groups.get(key) ?? [];
}

function testsOf(journal: JournalRecord, root: string): PlannedTest[] {
  const results = [...journal.results.values()];
  const rowOf = ({ row }: Result): JournalRow[] => [journal.rows.get(row ?? -1) ?? []].flat();
  const setUpOf = grouped([...journal.rows.values()].map((row) => [row.sharedWith ?? -1, row]));
  const within = grouped(
    results.flatMap((result) => result.scopes.map((id): [number, Result] => [id, result])),
  );
  const secondary = secondaryFailures(journal);

  return results.flatMap((result): PlannedTest[] => {
    const { id, name, outcome, file, line, entry, scopes, unfinished = false } = result;
    if (!outcome) return [];
    const error = unfinished ? UNFINISHED : result.error;
    // A test with subtests fails with them, so it has their coverage too.
    const own = outcome === "skipped" ? [] : [result, ...within(id)].flatMap(rowOf);
    const shared = outcome === "skipped" ? [] : scopes.flatMap(setUpOf);
    return [
      {
        name,
        outcome,
        file: file && projectPath(root, file),
        line,
        entry: entry && projectPath(root, entry),
        error: error && tidyFailure(error, root),
        flaky: result.flaky || undefined,
        hook: result.hook || undefined,
        secondary: secondary.has(result) || undefined,
        unfinished,
        unhandled: result.unhandled,
        journal,
        order: outcome === "failed" && !unfinished ? journal.orders.get(id) : undefined,
        own: [...new Set(own)],
        shared: shared.filter((row) => row.chunks.length > 0 && !own.includes(row)),
      },
    ];
  });
}

/** When a worker dies, Jest gives its file to a new one. Only the last attempt counts. */
function withoutRetriedFiles(threads: PlannedTest[][]): PlannedTest[] {
  const lastThread = new Map(threads.flatMap((tests) => tests.map(({ entry }) => [entry, tests])));
  return threads.flatMap((tests) => {
    const died = new Set(tests.filter(({ unfinished }) => unfinished).map(({ entry }) => entry));
    return tests.filter(({ entry }) => !entry || !died.has(entry) || lastThread.get(entry) === tests);
  });
}

/** In order of their files, so that a run doesn't depend on which worker was first. */
export function planTests(journals: JournalRecord[], root: string): PlannedTest[] {
  const order = (a = "", b = ""): number => Number(a > b) - Number(a < b);
  return withoutRetriedFiles(journals.map((journal) => testsOf(journal, root))).sort((a, b) =>
    order(a.file, b.file),
  );
}
