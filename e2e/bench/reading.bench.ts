/**
 * Reading Eslint-79, beside the rivals. Usage: reading.bench.ts [--rounds N] [--large]
 * Needs GNU time and Python; FLITSR is compared if it is on PATH. --large adds the run with ten times the tests.
 */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { cliPath, faultlens, root, scratchFolder } from "../support/cli.ts";
import { eslintZip } from "../support/data.ts";
import { type Cost, costOf, medianCosts } from "./measure.ts";
import { costOfDrop } from "./page-load.ts";

const { values } = parseArgs({
  options: { rounds: { type: "string", default: "5" }, large: { type: "boolean" } },
});
const [zip, scratch] = [eslintZip(), scratchFolder()];
const tcm = join(scratch, "Eslint-79.tcm");

// Compiled beforehand, so that the rivals do not pay for TypeScript.
const entryPoints = ["plain", "inflate"].map((name) => join(root, `e2e/bench/rivals/${name}.ts`));
await build({ entryPoints, outdir: scratch, bundle: true, platform: "node" });
const rival = (name: string): string[] => [process.execPath, join(scratch, `${name}.js`), zip];
const rank = (...args: string[]): string[] => [process.execPath, cliPath, "rank", ...args];

const [top] = JSON.parse(faultlens(["rank", zip, "-t", "ochiai", "--format", "json"]).stdout).ranking;
const rivalsTop = spawnSync(process.execPath, rival("plain").slice(1), { encoding: "utf8" }).stdout.trim();
assert.ok(rivalsTop.endsWith(`/${top.file}:${top.line}`), "The plain script must find what we find.");
assert.equal(faultlens(["export", zip, "--out", tcm]).status, 0);

const stalls: number[] = [];
async function inPage(path: string): Promise<Cost> {
  const cost = await costOfDrop(path);
  stalls.push(cost.longestStall);
  return cost;
}

const contenders: Record<string, () => Cost | Promise<Cost>> = {
  "plain script": () => costOf(rival("plain")),
  "inflate only": () => costOf(rival("inflate")),
  "--jobs 1": () => costOf(rank(zip, "--jobs", "1")),
  "--jobs 2": () => costOf(rank(zip, "--jobs", "2")),
  page: () => inPage(zip),
  TCM: () => costOf(rank(tcm, "-t", "ochiai")),
};
if (!spawnSync("flitsr", ["--help"]).error)
  contenders.FLITSR = () => costOf(["flitsr", tcm, "--sbfl", "-m", "ochiai"]);
if (values.large) {
  const large = eslintZip(10);
  contenders["x10 --jobs 1"] = () => costOf(rank(large, "--jobs", "1"));
  contenders["x10 --jobs 2"] = () => costOf(rank(large, "--jobs", "2"));
  contenders["x10 page"] = () => inPage(large);
}

const costs = await medianCosts(contenders, Number(values.rounds));
console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}. Medians of ${values.rounds}, in s and MB:`,
);
console.table(costs);
console.log(`The page's longest stall in any load: ${Math.round(Math.max(...stalls) * 1000)} ms`);

const RATIOS: [string, string, keyof Cost][] = [
  ["plain script", "--jobs 1", "cpu"],
  ["--jobs 1", "inflate only", "cpu"],
  ["plain script", "--jobs 2", "clock"],
  ["page", "--jobs 1", "clock"],
  ["FLITSR", "TCM", "clock"],
  ["x10 --jobs 1", "--jobs 1", "clock"],
  ["x10 --jobs 2", "--jobs 2", "clock"],
  ["x10 page", "page", "clock"],
];
for (const [a, b, measure] of RATIOS) {
  if (costs[a] && costs[b])
    console.log(`${a} / ${b}, ${measure}: ${(costs[a][measure] / costs[b][measure]).toFixed(2)}`);
}
