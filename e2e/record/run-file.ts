/** Reads a run file as `faultlens record` writes it, without the engine. */
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

type Pair = [number, number];

export interface Element {
  name?: string;
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  parent?: number;
  statements?: number;
  kind?: string;
}

export interface Row {
  name: string;
  counts: Pair[];
  statementCounts: Pair[];
  branchCounts: Pair[];
  readCounts?: Pair[];
  stackNodes?: number[];
  callSets?: Pair[];
  truncated?: string[];
}

export interface Test extends Row {
  outcome: string;
  file?: string;
  line?: number;
  error?: {
    message: string;
    stack?: string;
    name?: string;
    expected?: string;
    actual?: string;
    assertion?: string;
  };
  secondary?: boolean;
  order?: { stretches: { statements: number[]; branches: number[] }[]; failedAfter: number };
  flaky?: boolean;
  hook?: boolean;
  shared?: number[];
}

export interface RunFile {
  functions: Element[];
  statements: Element[];
  branches: Element[];
  declarations: Element[];
  shared: Row[];
  tests: Test[];
  stackTree?: Pair[];
  calleeSets?: number[][];
  sources?: Record<string, string>;
  warnings: { code: string; message: string }[];
}

export function readRunFile(path: string): RunFile {
  const bytes = readFileSync(path);
  // The engine, which saves the file again if there is more to store, leaves out an empty list.
  return { warnings: [], ...JSON.parse(String(path.endsWith(".gz") ? gunzipSync(bytes) : bytes)) } as RunFile;
}

/** Calls by function name, with those of the shared rows that count for the test. */
export function countsOf(run: RunFile, row: Row & { shared?: number[] }): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { counts: pairs } of [row, ...(row.shared ?? []).map((index) => run.shared[index]!)]) {
    for (const [id, count] of pairs)
      counts[run.functions[id]!.name!] = (counts[run.functions[id]!.name!] ?? 0) + count;
  }
  return counts;
}

/** Such as "outer / inner". */
export function stacksOf(run: RunFile, row: Row): string[] {
  const frames = (node: number): string[] => {
    const [parent, id] = run.stackTree![node]!;
    return [...(parent < 0 ? [] : frames(parent)), run.functions[id]!.name!];
  };
  return row.stackNodes!.map((node) => frames(node).join(" / ")).sort();
}

/** Such as "caller: first, second", one for each distinct set of callees on one receiver. */
export function callsOf(run: RunFile, row: Row): string[] {
  const name = (id: number): string => run.functions[id]!.name!;
  return row
    .callSets!.map(([caller, set]) => `${name(caller)}: ${run.calleeSets![set]!.map(name).sort().join(", ")}`)
    .sort();
}

/** Each test by name, as its outcome and the functions that count for it: "failed: first second". */
export function summaryOf(run: RunFile): Record<string, string> {
  const entries = run.tests.map((test) => [
    test.name,
    [`${test.outcome}:`, ...Object.keys(countsOf(run, test)).sort()].join(" "),
  ]);
  const summary = Object.fromEntries(entries);
  if (Object.keys(summary).length < entries.length) throw new Error(`Tests are repeated: ${entries}`);
  return summary;
}
