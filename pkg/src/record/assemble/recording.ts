// Everything that the journals hold, as the text of one run file.
import { Readable } from "node:stream";
import { createGzip } from "node:zlib";
import type { RowRecord, RunFile } from "../../../generated/engine.js";
import type { Warning } from "../../api/index.ts";
import { replaceFile } from "../../node/replace-file.ts";
import type { Settings } from "../settings.ts";
import { Elements } from "./elements.ts";
import { type JournalRecord, readJournals } from "./journals.ts";
import { RowWriter } from "./rows.ts";
import { type PlannedTest, planTests } from "./tests.ts";
import { summarise, type WarningCode } from "./warnings.ts";

/** A file with tests is product code too if it offers something to other files. */
const SOURCE_WITH_TESTS = /import\.meta\.vitest|^(export\s+(?!\{\s*\})|(module\.)?exports\b)/m;
const OUTSIDE_TESTS = "Module loading and other work outside tests";

/** Half a surrogate pair, as in a message cut off within an emoji, is not text, and readers refuse it. */
const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(/\\(?:\\|(ud[89a-f]..))/g, (escape, half) => (half ? "\uFFFD" : escape));

type Fields = Required<RunFile<RowRecord[]>>;
type ItemOf<Name extends keyof Fields> = NonNullable<Fields[Name]> extends (infer Item)[] ? Item : never;

function field<Name extends keyof Fields>(name: Name, value: Fields[Name]): string {
  return `,\n"${name}":${toJson(value)}`;
}

/** For a list that is made, or is too long to be turned into text, but item by item. */
function* listField<Name extends keyof Fields>(name: Name, items: Iterable<ItemOf<Name>>): Iterable<string> {
  yield `,\n"${name}":[`;
  let separator = "";
  for (const item of items) {
    yield separator + toJson(item);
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

  constructor(
    private readonly settings: Settings,
    commandFailed: boolean,
  ) {
    this.#journals = readJournals(settings.journalFolder);
    this.tests = planTests(this.#journals, settings.root).filter((test) => commandFailed || !test.unhandled);
    const testFiles = new Set(this.tests.flatMap(({ file, entry }) => [file, entry]));
    this.elements = new Elements(
      this.#journals,
      [settings.cacheFolder, settings.journalFolder],
      ({ path, text }) => {
        return testFiles.has(path) && !SOURCE_WITH_TESTS.test(text);
      },
    );
    this.#findings = this.#journals.flatMap(({ problems }) =>
      problems.map((p): [WarningCode, string] => [p.problem, p.subject]),
    );
    for (const { name, outcome, flaky, unfinished, own, shared } of this.tests) {
      const leaks = outcome === "failed" ? [...own, ...shared].flatMap((row) => row.leaks ?? []) : [];
      for (const leaker of leaks) this.warn("leaked-work", leaker);
      if (flaky) this.#findings.push(["flaky-tests", name]);
      if (unfinished) this.#findings.push(["interrupted", name]);
    }
  }

  warn(code: WarningCode, subject: string): void {
    this.#findings.push([code, subject]);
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
    const { root, traces } = this.settings;
    const shared = new Map(
      [...new Set(tests.flatMap((test) => test.shared))].map((row, index) => [row, index]),
    );
    const charged = new Set([...shared.keys(), ...tests.flatMap((test) => test.own)]);
    const outside = this.#journals
      .flatMap(({ rows }) => [...rows.values()])
      .filter((row) => !charged.has(row));
    const writer = new RowWriter(elements, { root, traces, sources, charged: [...charged], outside });
    const checked = (row: RowRecord): RowRecord => {
      if (row.truncated) this.#findings.push(["truncated-traces", row.name]);
      return row;
    };
    function* sharedRows(): Iterable<RowRecord> {
      for (const row of shared.keys()) yield checked(writer.shared(row));
      yield writer.outside(OUTSIDE_TESTS);
    }
    function* testRows(): Iterable<RowRecord> {
      for (const test of tests) {
        const ids = test.shared.map((row) => shared.get(row) as number);
        yield { ...checked(writer.test(test)), shared: ids.length > 0 ? ids : undefined };
      }
    }

    try {
      yield `{"format":"faultlens-run","version":1`;
      for (const list of ["functions", "statements", "branches"] as const) yield field(list, elements[list]);
      yield* listField("shared", sharedRows());
      yield* listField("tests", testRows());
    } finally {
      writer.close();
    }
    yield field("declarations", writer.reads.declarations);
    if (traces) {
      yield* listField("stackTree", writer.traces.stackTree());
      yield field("calleeSets", writer.traces.calleeSets);
    }
    yield field("warnings", this.warnings);
    if (sources)
      yield field(
        "sources",
        Object.fromEntries([...elements.sources].flatMap(([path, { text }]) => (text ? [[path, text]] : []))),
      );
    yield "}\n";
  }
}
