/**
 * Usage: seeded [SUITE=COUNT]... [--force]
 * Plants one-line bugs in projects that the model was not fitted on, and experiments on each, with no change to go
 * by. Tells how often the line comes first, and how often the repair that is shown restores the original.
 * Runs are kept in the cache, so a second call only measures. --force does the experiments again.
 */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { applyPatch } from "diff";
import { load } from "../../pkg/src/node/load.ts";
import { saveRun } from "../../pkg/src/node/save-run.ts";
import { runExperiments } from "../../pkg/src/experiments/index.ts";

import { MISSED, readingOrder, summary } from "../corpus/measure.ts";
import { readRunFile } from "../record/run-file.ts";
import { plainCommand, prepare, type PreparedSuite } from "../suites/prepare.ts";
import { root } from "../support/cli.ts";
import { cacheFolder } from "../support/data.ts";
import { cpuClock } from "./cpu-clock.ts";
import { launchesOf } from "./launches.ts";

const DEFAULT_SUITES = ["merge-json-schemas=22", "json-schema-ref-resolver=8", "proxy-addr=10", "hash.js=22"];
const BUDGET = 10;
/** As many suspects as `why` shows. */
const SHOWN = 3;

const { values, positionals } = parseArgs({
  options: { force: { type: "boolean" } },
  allowPositionals: true,
});

interface Planted {
  file: string;
  line: number;
  original: string;
  buggy: string;
}

function plantedIn(suite: PreparedSuite, recording: string): Planted {
  for (const [file, buggy] of Object.entries(readRunFile(recording).sources ?? {})) {
    const original = readFileSync(join(suite.folder, file), "utf8");
    const lines = original.split("\n");
    const line = buggy.split("\n").findIndex((text, index) => text !== lines[index]) + 1;
    if (line > 0) return { file, line, original, buggy };
  }
  throw new Error(`${recording} has the sources of ${suite.folder}. Delete that folder, and try again.`);
}

async function experiment(suite: PreparedSuite, bug: Planted, recording: string, out: string): Promise<void> {
  const [cwd, command] = [suite.folder, plainCommand(suite)];
  const run = await load(recording);
  const found = await launchesOf(command, cwd);
  writeFileSync(join(cwd, bug.file), bug.buggy);
  try {
    await runExperiments(run, { ...found, budget: BUDGET, values: true, clock: cpuClock() });
  } finally {
    writeFileSync(join(cwd, bug.file), bug.original);
  }
  await saveRun(run, out);
  run.dispose();
}

async function measure(path: string, { file, line, original, buggy }: Planted) {
  const run = await load(path);
  const order = readingOrder(run.diagnose({ top: MISSED }).diagnoses);
  const rank =
    order.findIndex((it) => it.file === file && it.line! <= line && line <= (it.endLine ?? it.line!)) + 1;
  const shown = run.diagnose({ top: SHOWN }).diagnoses.flatMap(({ suspects }) => suspects);
  const repairs = shown.flatMap(({ repair }) => repair?.diff ?? []);
  const { seconds } = run.experiments()!;
  run.dispose();
  const restores = repairs.length > 0 && applyPatch(buggy, repairs[0]!) === original;
  return { place: `${file}:${line}`, rank: rank || MISSED, repaired: repairs.length > 0, restores, seconds };
}

const results: Record<string, Awaited<ReturnType<typeof measure>>> = {};
for (const request of positionals.length > 0 ? positionals : DEFAULT_SUITES) {
  const suite = prepare(request.split("=")[0]!);
  const folder = join(cacheFolder(), "seeded", request);
  if (!existsSync(folder)) {
    const plant = ["--import", "tsx", "e2e/suites/plant.ts", "--out", folder, request];
    execFileSync(process.execPath, plant, { cwd: root, stdio: "inherit" });
  }
  for (const name of readdirSync(folder).flatMap((file) => /^(.*\d)\.json\.gz$/.exec(file)?.[1] ?? [])) {
    const [recording, out] = [join(folder, `${name}.json.gz`), join(folder, `${name}.experiments.json.gz`)];
    const bug = plantedIn(suite, recording);
    if (values.force || !existsSync(out)) await experiment(suite, bug, recording, out);
    results[name] = await measure(out, bug);
  }
}
console.table(results);
const all = Object.values(results);
const share = (key: "repaired" | "restores"): number => all.filter((one) => one[key]).length / all.length;
console.log({
  ...summary(all.map(({ rank }) => rank)),
  repaired: share("repaired"),
  restores: share("restores"),
});
