/**
 * Our FLITSR and FLITSR* beside the authors' package, on runs with many faults. Usage: flitsr.bench.ts [--large]
 * Needs GNU time and `pip install flitsr`. --large adds Eslint-79 with its 39 real failures.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { load } from "faultlens";
import { cliPath, scratchFolder } from "../support/cli.ts";
import { bugZip } from "../support/data.ts";
import { costOf } from "./measure.ts";

/** Whose coverage is used, how many faults are planted in it, and the formula. */
const RUNS: [bug: string, faults: number, formula: string][] = [
  ["Bower-1", 2, "ochiai"],
  ["Bower-3", 8, "tarantula"],
  ["Express-5", 4, "ochiai"],
  ["Express-21", 16, "dstar"],
  ["Hessian.js-2", 3, "jaccard"],
  ["Hexo-1", 6, "ochiai"],
  ["Hexo-7", 12, "gp13"],
  ["Hexo-12", 32, "ochiai"],
  ["Pencilblue-1", 8, "ochiai"],
  ["Shields-4", 4, "dstar"],
];
if (process.argv.includes("--large")) RUNS.push(["Eslint-79", 0, "ochiai"]);

const VARIANTS = { flitsr: "--flitsr", "flitsr-star": "--multi" };

const TIMED_PACKAGE = `
import sys, time
from flitsr.main import main
started = time.process_time()
main(sys.argv[2:])
open(sys.argv[1], "w").write(str(time.process_time() - started))`;

/** A TCM matrix of a bug's real coverage. A test fails half of the times that it runs a planted fault. */
async function plantedMatrix(bug: string, faultCount: number): Promise<string> {
  const run = await load(bugZip(bug));
  const saved = JSON.parse(Buffer.from(run.exportRun("run-json").bytes).toString());
  const tests: { outcome: string; counts: number[][] }[] = saved.tests;
  const rows = tests.map(({ counts }) => counts.map(([id]) => id!));
  const executed = [...new Set(rows.flat())];
  const choice = fc.tuple(
    fc.shuffledSubarray(executed, { minLength: faultCount, maxLength: faultCount }),
    fc.infiniteStream(fc.boolean()),
  );
  const [faults, coin] = fc.sample(choice, { seed: 1, numRuns: 1, unbiased: true })[0]!;
  const fails = (test: number): boolean =>
    tests[test]!.outcome === "failed" || rows[test]!.some((id) => faults.includes(id) && coin.next().value);
  return [
    ["#tests", ...rows.map((_, test) => `t${test} ${fails(test) ? "FAILED" : "PASSED"}`)],
    ["#uuts", ...saved.functions.map((_: unknown, id: number) => `f${id}`)],
    ["#matrix", ...rows.map((row) => row.map((id) => `${id} 1`).join(" ")), ""],
  ]
    .map((section) => section.join("\n"))
    .join("\n\n");
}

/** The package's ranks by name. Its scores for a basis are too large for a number, so they are compared as text. */
function ranksIn(output: string): Map<string, number> {
  const ties = new Map<string, string[]>();
  for (const [, score = "", members = ""] of output.matchAll(/grouping: (\S+) \[(.*?)\]/gs)) {
    const key = /^\d+$/.test(score) ? score : Number(score).toPrecision(12);
    ties.set(key, [...(ties.get(key) ?? []), ...members.match(/f\d+/g)!]);
  }
  const ranks = new Map<string, number>();
  for (const names of ties.values()) {
    const rank = ranks.size + (names.length + 1) / 2;
    for (const name of names) ranks.set(name, rank);
  }
  return ranks;
}

/** CPU seconds to read a matrix and rank it, in a process that has started already. */
async function ourWork(matrix: string, technique: string): Promise<number> {
  const before = process.cpuUsage();
  (await load(matrix, { jobs: 1 })).exportRanking("csv", { technique });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

const results = [];
for (const [bug, faults, formula] of RUNS) {
  const [matrix, output, timing] = ["run.tcm", "ranking.txt", "seconds.txt"].map((name) =>
    join(scratchFolder(), name),
  );
  writeFileSync(matrix, await plantedMatrix(bug, faults));
  const run = await load(matrix);
  for (const [variant, flag] of Object.entries(VARIANTS)) {
    const technique = `${variant}:${formula}`;
    const theirs = costOf([
      "python3",
      "-c",
      TIMED_PACKAGE,
      timing,
      matrix,
      flag,
      "-m",
      formula,
      "-o",
      output,
    ]);
    const ours = costOf([process.execPath, cliPath, "rank", matrix, "-t", technique, "--format", "csv"]);
    const expected = ranksIn(readFileSync(output, "utf8"));
    const { ranking, tests } = run.rank({ technique });
    results.push({
      bug,
      technique,
      failing: tests.failed,
      "ranks that differ": ranking.filter(({ name, rank }) => expected.get(name) !== rank).length,
      "their CPU, s": Number(theirs.cpu.toFixed(2)),
      "ratio, whole process": Math.round(theirs.cpu / ours.cpu),
      "ratio after start-up": Math.round(
        Number(readFileSync(timing, "utf8")) / (await ourWork(matrix, technique)),
      ),
    });
  }
}
console.table(results);
process.exitCode = results.some((row) => row["ranks that differ"] > 0) ? 1 : 0;
