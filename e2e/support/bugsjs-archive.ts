/**
 * A small bug in the BugsJS layout. `parseDate` (lib/dates.js:12) is faulty and ranks first under Ochiai, once
 * "network fetches a feed", which fails in buggy/ too, is set aside. Without that, `fetchFeed` ties with it.
 */
import { gzipSync, strToU8, zipSync } from "fflate";

const ROOT = "/data/Diary_1_only_test_changes/diary";

const FUNCTIONS = [
  { file: "lib/dates.js", name: "pad", line: 3, endLine: 5, statements: 1 },
  { file: "lib/dates.js", name: "parseDate", line: 12, endLine: 20, statements: 5 },
  { file: "lib/entries.js", name: "addEntry", line: 4, endLine: 14, statements: 4 },
  { file: "lib/entries.js", name: "(anonymous_2)", line: 8, endLine: 10, statements: 1 },
  { file: "lib/feed.js", name: "fetchFeed", line: 2, endLine: 9, statements: 3 },
  { file: "lib/feed.js", name: "configure", line: 11, endLine: 13, statements: 1 },
];

const START_UP = [0, 0, 0, 0, 0, 1];

interface Test {
  title: string;
  counts: number[];
  fails?: "always" | "with the bug's tests";
}

const TESTS: Test[] = [
  { title: "dates pads a day", counts: [2, 0, 0, 0, 0, 0] },
  { title: "entries adds one", counts: [1, 0, 1, 1, 0, 0] },
  { title: "entries keeps them sorted", counts: [3, 0, 3, 4, 0, 0] },
  { title: "entries reads a leap day", counts: [1, 2, 1, 0, 0, 0], fails: "with the bug's tests" },
  { title: "network fetches a feed", counts: [0, 0, 0, 0, 1, 0], fails: "always" },
];

/** The bug's files by path, as in its unpacked folder, with `extraTests` more passing tests. */
export function bugsJsFiles(extraTests = 0): Record<string, Uint8Array> {
  const extra = Array.from({ length: extraTests }, (_, n): Test => ({
    title: `extra ${n}`,
    counts: [n % 7, 0, n % 2, 0, 0, 0],
  }));
  const tests = [...TESTS, ...extra];
  const packed = (value: unknown): Uint8Array => gzipSync(strToU8(JSON.stringify(value)));
  const counters = (counts: number[]): object =>
    byFile((ids) => ({ s: {}, b: {}, f: keyed(ids, (id) => counts[id]) }));
  const withStartUp = (counts: number[]): number[] => counts.map((count, id) => count + START_UP[id]!);
  const perTest = tests.map(({ counts }, index) => [
    `only_test_changes/test_cov/test_${index + 1}.json.zip`,
    packed(counters(index === 0 ? withStartUp(counts) : counts)),
  ]);
  return {
    "buggy/metrics.zip": zipSync({ "Diary-Function.csv": strToU8(metrics()) }),
    "buggy/test_results.json.zip": results(tests.filter((test) => test.fails !== "with the bug's tests")),
    "only_test_changes/test_results.json.zip": results(tests),
    "only_test_changes/init.json.zip": packed(
      byFile((ids) => ({ f: keyed(ids, (id) => START_UP[id]), fnMap: fnMap(ids) })),
    ),
    "only_test_changes/maps.json.zip": packed(JSON.stringify(byFile((ids) => ({ fnMap: fnMap(ids) })))),
    "only_test_changes/testMap.json.zip": packed(
      Object.fromEntries(tests.map(({ title }, n) => [`test_${n + 1}`, title])),
    ),
    ...Object.fromEntries(perTest),
  };
}

/** The bug's zip. */
export function bugsJsArchive(extraTests = 0): Uint8Array {
  return zipSync(bugsJsFiles(extraTests));
}

function byFile(entry: (functionIds: number[]) => object): object {
  const idsIn = (file: string): number[] =>
    FUNCTIONS.flatMap((candidate, id) => (candidate.file === file ? [id] : []));
  return Object.fromEntries(FUNCTIONS.map(({ file }) => [`${ROOT}/${file}`, entry(idsIn(file))]));
}

function keyed(ids: number[], value: (id: number) => unknown): object {
  return Object.fromEntries(ids.map((id, index) => [index + 1, value(id)]));
}

function fnMap(ids: number[]): object {
  return keyed(ids, (id) => {
    const { name, line } = FUNCTIONS[id]!;
    return { name, line, loc: { start: { line, column: 0 }, end: { line, column: 20 } } };
  });
}

function metrics(): string {
  const header = [
    "ID",
    "Name",
    "LongName",
    "Path",
    "Line",
    "Column",
    "EndLine",
    "EndColumn",
    "NOS",
    "NUMPAR",
  ];
  const rows = FUNCTIONS.map((f, id) => [
    id,
    f.name,
    f.name,
    f.file.replace("/", "\\"),
    f.line,
    0,
    f.endLine,
    1,
    f.statements,
    1,
  ]);
  return [header, ...rows].map((row) => row.map((cell) => `"${cell}"`).join(",")).join("\r\n");
}

function results(tests: Test[]): Uint8Array {
  const entry = ({ title, fails }: Test): object => ({
    fullTitle: title,
    err: fails ? { message: `${title} went wrong` } : {},
  });
  const report = {
    stats: { suites: 3, tests: tests.length },
    tests: tests.map(entry),
    failures: tests.filter((test) => test.fails).map(entry),
    passes: tests.filter((test) => !test.fails).map(entry),
  };
  return zipSync({
    "test_results.json": strToU8(`listening on { port: 4000 }\n${JSON.stringify(report, null, 2)}\n`),
  });
}
