/**
 * Usage: record.bench.ts [--rounds N] [SUITE...]. The CPU time of recording real suites, against running them.
 * It covers the whole command: the tests, writing the run file, and reporting.
 */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { plainCommand, prepare, recorded } from "../suites/prepare.ts";
import { scratchFolder } from "../support/cli.ts";
import { type Cost, costOf, medianCosts } from "./measure.ts";

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "3" } },
  allowPositionals: true,
});
const scratch = scratchFolder();
const cache = (process.env.FAULTLENS_CACHE = join(scratch, "cache"));

for (const name of positionals.length > 0 ? positionals : ["zod", "fastify"]) {
  const suite = prepare(name);
  process.chdir(suite.folder);
  const plain = plainCommand(suite);
  const warm = (...flags: string[]): Cost => costOf(recorded(plain, join(scratch, "run.json.gz"), ...flags));
  const cold = (...flags: string[]): Cost => (
    rmSync(cache, { recursive: true, force: true }),
    warm(...flags)
  );

  // Each cold run fills the cache for the warm one after it.
  const costs = await medianCosts(
    {
      plain: () => costOf(plain),
      "counts, cold cache": () => cold("--counts-only"),
      "counts, warm cache": () => warm("--counts-only"),
      "stacks and calls, cold cache": () => cold(),
      "stacks and calls, warm cache": () => warm(),
    },
    Number(values.rounds),
  );
  console.log(`${suite.package}, ${suite.testFiles.length} test files`);
  const rows = Object.entries(costs).map(([mode, { cpu, memory }]) => [
    mode,
    { "CPU seconds": cpu, "times plain": Number((cpu / costs.plain.cpu).toFixed(2)), "peak MB": memory },
  ]);
  console.table(Object.fromEntries(rows));
}
