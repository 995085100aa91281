/** The shop's run as separate files: Istanbul coverage for each test, results, sources and shards. */
import type { Given } from "./giving.ts";
import { FIX, shopRun, SOURCES } from "./shop.ts";

const run = JSON.parse(shopRun());
/** Three failing and three passing tests. */
const tests = run.tests.slice(0, 6);

export function coverageOf(counts: [id: number, count: number][]): string {
  const files = {};
  for (const [id, { name, file, line, column, endLine }] of run.functions.entries()) {
    const loc = { start: { line, column }, end: { line: endLine, column: 1 } };
    files[file] ??= { path: file, statementMap: {}, s: {}, branchMap: {}, b: {}, fnMap: {}, f: {} };
    files[file].fnMap[id] = { name, decl: loc, loc };
    files[file].f[id] = new Map(counts).get(id) ?? 0;
  }
  return JSON.stringify(files);
}

export function junit(outcomes: { name: string; outcome: string }[]): string {
  const cases = outcomes.map(
    ({ name, outcome }) => `<testcase name="${name}">${outcome === "failed" ? "<failure/>" : ""}</testcase>`,
  );
  return `<testsuite name="">${cases.join("")}</testsuite>`;
}

/** The run file, with each test passed through `change`. */
export function runWith(change: (test, index: number) => object | object[], options = {}): string {
  const whole = JSON.parse(shopRun(options));
  return JSON.stringify({ ...whole, tests: whole.tests.flatMap(change) });
}

export const PER_TEST: Given[] = tests.map(({ name, counts }) => [`${name}.json`, coverageOf(counts)]);
export const RESULTS: Given = ["results.xml", junit(tests)];
export const CART: Given = ["cart.js", SOURCES["src/cart.js"]];
export const FIX_DIFF: Given = ["fix.diff", FIX];
export const SHARDS: Given[] = [0, 1, 2].map((shard) => [
  "run.json",
  runWith((test, index) => (index % 3 === shard ? test : []), { sources: false }),
]);
