/**
 * Usage: plant.ts --out FOLDER [--seed N] SUITE=COUNT...
 * Plants seeded one-line bugs on lines that tests run, and keeps those that make a test fail. Writes a run file
 * for each, with its fault marked, and adds to FOLDER/faults.csv, which `faultlens evaluate --faults` reads.
 */
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { type Element, readRunFile, type RunFile } from "../record/run-file.ts";
import { scratchFolder } from "../support/cli.ts";
import { mutated, type Mutation, mutationsOf } from "./mutations.ts";
import { plainCommand, prepare, type PreparedSuite, recorded, runIn, TIMED_OUT } from "./prepare.ts";

type Candidate = Mutation & { file: string; testFiles: string[] };

/** A quick trial on a few test files weeds out harmless changes and endless loops before the whole suite runs. */
const TRIAL = { files: 2, timesTheSuite: 3 };

const { values, positionals } = parseArgs({
  options: { out: { type: "string", default: "planted" }, seed: { type: "string", default: "1" } },
  allowPositionals: true,
});
const folder = resolve(values.out);
const draft = join(scratchFolder(), "run.json");

/** Elements are in reading order, so the last one around a place is the innermost. */
function innermost(elements: Element[], { file, line, column }: Omit<Candidate, "testFiles">): number {
  return elements.findLastIndex(
    (e) =>
      e.file === file &&
      (line - e.line || column - e.column) >= 0 &&
      (line - e.endLine || column - e.endColumn) < 0,
  );
}

function record(suite: PreparedSuite): RunFile | undefined {
  rmSync(draft, { force: true });
  runIn(suite, recorded(plainCommand(suite), draft, "--top=1"));
  return existsSync(draft) ? readRunFile(draft) : undefined;
}

function candidatesOf(clean: RunFile): Candidate[] {
  const testsRunning = clean.statements.map(() => new Map<string, number>());
  for (const { file = "", statementCounts } of clean.tests) {
    for (const [id] of statementCounts) testsRunning[id]!.set(file, (testsRunning[id]!.get(file) ?? 0) + 1);
  }
  return Object.entries(clean.sources ?? {}).flatMap(([file, text]) =>
    mutationsOf(file, text).flatMap((mutation) => {
      const tests = [...(testsRunning[innermost(clean.statements, { ...mutation, file })] ?? [])];
      const testFiles = tests.sort((a, b) => b[1] - a[1]).map(([testFile]) => testFile);
      return testFiles.length > 0 ? [{ ...mutation, file, testFiles }] : [];
    }),
  );
}

function recordWithBug(suite: PreparedSuite, bug: Candidate, seconds: number): RunFile | undefined {
  const path = join(suite.folder, bug.file);
  const text = readFileSync(path, "utf8");
  writeFileSync(path, mutated(text, bug));
  try {
    const { status } = runIn(suite, plainCommand(suite, bug.testFiles.slice(0, TRIAL.files)), seconds);
    const run = status === 0 || status === TIMED_OUT ? undefined : record(suite);
    return run?.tests.some(({ outcome, hook }) => outcome === "failed" && !hook) ? run : undefined;
  } finally {
    writeFileSync(path, text);
  }
}

function plant(suite: PreparedSuite, count: number): void {
  const started = performance.now();
  const clean = record(suite);
  const seconds = Math.ceil((TRIAL.timesTheSuite * (performance.now() - started)) / 1000);
  if (!clean || clean.tests.some(({ outcome }) => outcome === "failed")) {
    throw new Error(`${suite.name} must pass before bugs are planted in ${suite.folder}.`);
  }
  const all = candidatesOf(clean);
  const order = fc.shuffledSubarray(all, { minLength: all.length });
  const usedFunctions = new Set<number>();
  for (const bug of fc.sample(order, { seed: Number(values.seed), numRuns: 1, unbiased: true })[0]!) {
    const faulty = innermost(clean.functions, bug);
    const run = usedFunctions.has(faulty) ? undefined : recordWithBug(suite, bug, seconds);
    if (!run) continue;
    usedFunctions.add(faulty);
    const name = `${suite.name}-${usedFunctions.size}`;
    const [faults, faultyStatements] = [[innermost(run.functions, bug)], [innermost(run.statements, bug)]];
    writeFileSync(
      join(folder, `${name}.json.gz`),
      gzipSync(JSON.stringify({ ...run, faults, faultyStatements })),
    );
    const { file, line, column } = run.functions[faults[0]!]!;
    appendFileSync(join(folder, "faults.csv"), `${name},${file},${line},${column}\n`);
    console.log(`${name}  ${file}:${bug.line}  ${run.sources![file]!.split("\n")[bug.line - 1]!.trim()}`);
    if (usedFunctions.size === count) return;
  }
}

mkdirSync(folder, { recursive: true });
if (!existsSync(join(folder, "faults.csv")))
  writeFileSync(join(folder, "faults.csv"), "bug,file,line,column\n");
for (const [name = "", count = "5"] of positionals.map((request) => request.split("="))) {
  plant(prepare(name), Number(count));
}
