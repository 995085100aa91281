/**
 * Usage: record [WORKLOAD...] [--rounds N] [--against OTHER/cli.js]
 * The CPU time of recording generated suites, against running them, and against another build of faultlens.
 */
import { join } from "node:path";
import { root, scratchFolder } from "../support/cli.ts";
import { chosenNames, compare, type Comparison } from "./recording/compare.ts";
import { WORKLOADS } from "./recording/workloads.ts";

const mocha = [
  process.execPath,
  join(root, "node_modules/mocha/bin/mocha.js"),
  "--reporter=dot",
  "--timeout=0",
];
const names = Object.keys(WORKLOADS);
const results: Record<string, Comparison> = {};
for (const name of chosenNames.length > 0 ? chosenNames : names) {
  const files = WORKLOADS[name]?.();
  if (!files) throw new Error(`There is no workload "${name}". There are: ${names.join(", ")}.`);
  results[name] = await compare(scratchFolder({ "package.json": "{}", ...files }), mocha);
}
console.table(results);
