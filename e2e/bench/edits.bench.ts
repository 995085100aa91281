/**
 * Usage: edits [RUNNER]...
 * Edits tried per second beside StrykerJS, and the whole `why` as a multiple of the plain suite. The project is
 * @fastify/merge-json-schemas, with its tests in one file that each runner can run. Whole commands are measured,
 * start-up and first run included. Stryker has one worker, as faultlens has.
 */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createTwoFilesPatch } from "diff";
import type { Answer } from "../../pkg/generated/engine.js";

import { prepare } from "../suites/prepare.ts";
import { cliPath } from "../support/cli.ts";
import { cacheFolder } from "../support/data.ts";
import { cpuClock } from "./cpu-clock.ts";

const TESTS = "test/all.test.js";
const MUTATED = "lib/resolvers.js";
const RUNNERS = {
  mocha: { command: ["node_modules/mocha/bin/mocha.js"], head: "const test = it;" },
  jest: { command: ["node_modules/jest/bin/jest.js"], head: "" },
  vitest: { command: ["node_modules/vitest/vitest.mjs", "run"], head: "" },
  // Stryker has no runner for node:test, and advises this one.
  tap: { command: ["--test", TESTS], head: 'const { test } = require("node:test");' },
};
const PACKAGES = [
  ...["mocha@11.7.1", "jest@29.7.0", "vitest@3.2.7", "@stryker-mutator/core@9.0.1"],
  ...Object.keys(RUNNERS).map((name) => `@stryker-mutator/${name}-runner@9.0.1`),
];
/** No small edit passes it, so every one gets tried. */
const HOPELESS_TEST = `test("hopeless", () => {
  const schema = (n) => ({ type: ["object"], enum: [1, n], minimum: n, multipleOf: n, required: ["a"], properties: { a: {} } });
  require("node:assert").deepStrictEqual(require("../index.js").mergeSchemas([schema(2), schema(3)]), "hopeless");
});`;

const origin = prepare("merge-json-schemas").folder;
const cwd = join(cacheFolder(), "beside-stryker");
const write = (path: string, content: string): void => writeFileSync(join(cwd, path), content);

function install(): void {
  cpSync(origin, cwd, { recursive: true, filter: (path) => !path.endsWith(".test.js") });
  rmSync(join(cwd, "test/index.js"));
  write("vitest.config.mjs", "export default { test: { globals: true } };");
  write(".mocharc.json", JSON.stringify({ spec: TESTS }));
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--legacy-peer-deps", ...PACKAGES], {
    cwd,
  });
}

const tests = readdirSync(join(origin, "test"))
  .filter((name) => name.endsWith(".test.js"))
  .map((name) => `{\n${readFileSync(join(origin, "test", name), "utf8").replace(/.*'node:test'.*/, "")}}\n`)
  .join("");

const cpu = cpuClock();
setInterval(cpu, 10).unref();

async function timed(values: string[]): Promise<{ cpu: number; clock: number; stdout: string }> {
  const own = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
  const [cpuBefore, started] = [cpu() - own(), performance.now()];
  const child = spawn(process.execPath, values, { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const [stdout] = await Promise.all([text(child.stdout), once(child, "close")]);
  return { cpu: (cpu() - own() - cpuBefore) / 1000, clock: (performance.now() - started) / 1000, stdout };
}

async function why(command: string[], flag: string) {
  // With no limit, a busy machine does the same work as an idle one.
  const cost = await timed([
    cliPath,
    "why",
    "--format=json",
    "--budget=3600",
    flag,
    "--",
    "node",
    ...command,
  ]);
  const { experiments, diagnoses } = JSON.parse(cost.stdout) as Answer;
  return { ...cost, tried: experiments!.tried, isRepaired: !!diagnoses[0]?.suspects[0]?.repair };
}

async function stryker(testRunner: string) {
  const config = {
    testRunner,
    mutate: [MUTATED],
    concurrency: 1,
    reporters: ["json"],
    tap: { testFiles: [TESTS] },
  };
  write("stryker.config.json", JSON.stringify(config));
  const report = join(cwd, "reports/mutation/mutation.json");
  rmSync(report, { force: true });
  const cost = await timed(["node_modules/@stryker-mutator/core/bin/stryker.js", "run"]);
  if (!existsSync(report)) throw new Error(`Stryker failed:\n${cost.stdout}`);
  const { files } = JSON.parse(readFileSync(report, "utf8")) as {
    files: Record<string, { mutants: { status: string }[] }>;
  };
  return { ...cost, tried: files[MUTATED]!.mutants.filter(({ status }) => status !== "NoCoverage").length };
}

if (!existsSync(join(cwd, "node_modules/@stryker-mutator"))) install();
const source = readFileSync(join(origin, MUTATED), "utf8");
const regressed = source.replace("Math.max", "Math.min");
write("change.diff", createTwoFilesPatch(`a/${MUTATED}`, `b/${MUTATED}`, source, regressed));

const named = process.argv.slice(2);
for (const [name, { command, head }] of Object.entries(RUNNERS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  write(MUTATED, source);
  write(TESTS, head + tests);
  // The first run fills the runner's cache.
  await timed(command);
  const [plain, theirs] = [await timed(command), await stryker(name)];
  write(MUTATED, regressed);
  const regression = await why(command, "--change=change.diff");
  if (!regression.isRepaired) throw new Error(`The regression was not repaired:\n${regression.stdout}`);
  write(MUTATED, source);
  write(TESTS, head + tests + HOPELESS_TEST);
  const ours = await why(command, "--no-since");

  const figures = (by: "cpu" | "clock"): object =>
    Object.fromEntries(
      Object.entries({
        "edits a second": ours.tried / ours[by],
        "Stryker's": theirs.tried / theirs[by],
        ratio: ours.tried / ours[by] / (theirs.tried / theirs[by]),
        "plain suite, s": plain[by],
        "why / plain: a regression": regression[by] / plain[by],
        "no repair": ours[by] / plain[by],
      }).map(([label, value]) => [label, Number(value.toPrecision(3))]),
    );
  console.log(
    `${name === "tap" ? "node:test" : name}: ${ours.tried} edits, and ${theirs.tried} mutants by Stryker`,
  );
  console.table({ cpu: figures("cpu"), clock: figures("clock") });
}
