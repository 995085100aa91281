// Everything that the journals hold, as the text of one run file.
import { Readable } from "node:stream";
import { createGzip } from "node:zlib";
import type { Warning } from "../../api/index.ts";
import { replaceFile } from "../../node/replace-file.ts";
import type { Settings } from "../settings.ts";
import { RowMerger } from "./rows.ts";
import { Elements } from "./elements.ts";
import { type JournalRecord, readJournals, type RowRecord } from "./journals.ts";
import { type PlannedTest, planTests } from "./tests.ts";
import { summarise, type WarningCode } from "./warnings.ts";

/** A file with tests is product code too if it offers something to other files. */
const SOURCE_WITH_TESTS = /import\.meta\.vitest|^(export\s+(?!\{\s*\})|(module\.)?exports\b)/m;
const OUTSIDE_TESTS = "Module loading and other work outside tests";

/** Half a surrogate pair, as in a message cut off within an emoji, is not text, and readers refuse it. */
const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(/\\(?:\\|(ud[89a-f]..))/g, (escape, half) => (half ? "\uFFFD" : escape));

function* field<T>(name: string, items: Iterable<T>, toValue = (item: T): unknown => item): Iterable<string> {
  yield `,\n"${name}":[`;
  let separator = "";
  for (const item of items) {
    yield separator + toJson(toValue(item));
    separator = ",";
  }
  yield "]";
}

/** Compressing each small piece by itself would cost a trip to the thread pool. */
function* batched(pieces: Iterable<string>): Iterable<string> {
  let batch = "";
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < 1 << 18) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

export class Recording {
  readonly tests: PlannedTest[];
  readonly elements: Elements;
  readonly #journals: JournalRecord[];
  readonly #findings: [WarningCode, string][];

  constructor(private readonly settings: Settings) {
    this.#journals = readJournals(settings.journalFolder);
    this.tests = planTests(this.#journals, settings.root);
    const testFiles = new Set(this.tests.flatMap(({ file, entry }) => [file, entry]));
    this.elements = new Elements(this.#journals, settings.cacheFolder, ({ path, text }) => {
      return testFiles.has(path) && !SOURCE_WITH_TESTS.test(text);
    });
    this.#findings = this.#journals.flatMap(({ problems }) =>
      problems.map((p): [WarningCode, string] => [p.problem, p.subject]),
    );
    for (const { name, flaky, unfinished } of this.tests) {
      if (flaky) this.#findings.push(["flaky-tests", name]);
      if (unfinished) this.#findings.push(["interrupted", name]);
    }
  }

  /** Complete once the text has been read to its end. */
  get warnings(): Warning[] {
    return summarise(this.#findings);
  }

  /** Writes the run file, compressed if its name ends in `.gz`. */
  async write(path: string, options: { sources: boolean }): Promise<void> {
    const text = Readable.from(batched(this.text(options)));
    await replaceFile(path, path.endsWith(".gz") ? text.compose(createGzip({ level: 4 })) : text);
  }

  /** Piece by piece, so that only one test's coverage is in memory at a time. */
  *text({ sources }: { sources: boolean }): Iterable<string> {
    const { tests, elements } = this;
    const merger = new RowMerger(elements);
    const coverageOf = (name: string, rows: RowRecord[], traces = this.settings.traces): object => {
      const coverage = merger.merge(
        rows.flatMap(({ chunks }) => chunks),
        traces,
      );
      if (coverage.truncated) this.#findings.push(["truncated-traces", name]);
      return coverage;
    };
    const shared = new Map(
      [...new Set(tests.flatMap((test) => test.shared))].map((row, index) => [row, index]),
    );
    const charged = new Set([...shared.keys(), ...tests.flatMap((test) => test.own)]);
    const outside = this.#journals
      .flatMap(({ rows }) => [...rows.values()])
      .filter((row) => !charged.has(row));

    yield `{"format":"faultlens-run","version":1`;
    yield* field("functions", elements.functions);
    yield* field("statements", elements.statements);
    yield* field("shared", [...shared.keys(), undefined], (row) =>
      row
        ? { name: row.name, ...coverageOf(row.name, [row]) }
        : { name: OUTSIDE_TESTS, ...coverageOf(OUTSIDE_TESTS, outside, false) },
    );
    yield* field("tests", tests, ({ name, outcome, file, line, error, flaky, hook, ...rows }) => ({
      ...{ name, outcome, file, line, error, flaky, hook },
      shared: rows.shared.length > 0 ? rows.shared.map((row) => shared.get(row)) : undefined,
      ...coverageOf(name, rows.own),
    }));
    if (this.settings.traces) {
      yield* field("stackTree", merger.stackTree());
      yield* field("calleeSets", merger.calleeSets);
    }
    yield* field("warnings", this.warnings);
    if (sources) yield `,\n"sources":${toJson(Object.fromEntries(elements.sources))}`;
    yield "}\n";
  }
}
