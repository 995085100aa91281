/** The shop's run as separate files: Istanbul coverage for each test, results, sources and shards. */
import fc from "fast-check";
import type { Given } from "./giving.ts";
import { FIX, shopRun, SOURCES } from "./shop.ts";

const run = JSON.parse(shopRun());
/** Three failing and three passing tests. */
const tests = run.tests.slice(0, 6);

/** Like nyc, it lists only the files that were loaded. */
export function coverageOf(counts: [id: number, count: number][]): string {
  const files = {};
  const loaded = new Set(counts.map(([id]) => run.functions[id].file));
  for (const [id, { name, file, line, column, endLine }] of run.functions.entries()) {
    if (!loaded.has(file)) continue;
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

/** The edit that put the bug into `discount`. */
export const CHANGE_DIFF: Given = [
  "change.diff",
  `--- a/src/cart.js
+++ b/src/cart.js
@@ -6,3 +6,3 @@
   const bulk = items.length > 10;
-  return bulk ? 0.9 : 1;
+  return bulk ? 1.1 : 1;
 }
`,
];
export const WHOLE_SUITE: Given = ["merged.json", coverageOf([0, 1, 3, 4, 5, 6].map((id) => [id, 50]))];

/** All of `files`, in any order, split into drops in any way. */
export function anyDrops(files: Given[]): fc.Arbitrary<Given[][]> {
  const size = { minLength: files.length, maxLength: files.length };
  return fc
    .tuple(fc.shuffledSubarray(files, size), fc.array(fc.boolean(), size))
    .map(([order, startsDrop]) => {
      const drops: Given[][] = [];
      for (const [index, file] of order.entries())
        if (index === 0 || startsDrop[index]) drops.push([file]);
        else drops.at(-1)?.push(file);
      return drops;
    });
}
