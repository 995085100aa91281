import assert from "node:assert/strict";
import { test } from "node:test";
import { type Reach, reachOfEdit, reachOfName, usesModuleWhole } from "./edited-code.ts";

const TEXT = `const { TAX } = require("./tax.js");
const RATE = 0.1;
const DOUBLE = RATE * 2;
function total(items) {
  return items.map((item) => item * RATE);
}
class Cart { size(): number { return 1; } }
register(DOUBLE);
module.exports = { total, RATE, TAX };`;

const described = (reach: Reach | undefined) =>
  reach && [...reach.functions.map(({ loc }) => `line ${loc?.start.line}`), ...reach.names];

for (const [edit, from, to, expected] of [
  ["a comment and layout", "  return items", "  // All of them.\n\n return  items", []],
  ["a callback alone", "item * RATE", "item + RATE", ["line 5"]],
  ["a function's own code", ".map", ".flatMap", ["line 4"]],
  ["a method", "return 1", "return 2", ["line 7"]],
  ["a constant", "0.1", "0.2", ["RATE"]],
  ["a function's number of parameters", "(items)", "(items, more)", ["line 4", "total"]],
  ["a new helper", "class Cart", "function helper() {}\nclass Cart", ["helper"]],
  ["a constant that now calls something", "0.1", "rate()", undefined],
  ["a top-level call", "register(DOUBLE)", "register(1)", undefined],
  ["a brace that ends a function early", "  return items", "} {\n  return items", undefined],
  ["a syntax error", "return 1", "return (", undefined],
] as const) {
  test(`the reach of an edit to ${edit}`, () => {
    assert.deepEqual(described(reachOfEdit("a.ts", TEXT, TEXT.replace(from, to))), expected);
  });
}

test("a name reaches the functions and constants that read it, through imports and exports", () => {
  assert.deepEqual(described(reachOfName("a.ts", TEXT, "RATE")), ["line 5", "RATE", "DOUBLE"]);
  assert.deepEqual(described(reachOfName("a.ts", TEXT, "TAX")), []);
});

test("a name that is used while the file loads, or is renamed, may reach anything", () => {
  assert.equal(reachOfName("a.ts", TEXT, "DOUBLE"), undefined);
  assert.equal(reachOfName("a.js", 'import { RATE as rate } from "./a.js";', "RATE"), undefined);
});
test("a module that is indexed, spread or listed is read without its names", () => {
  for (const binding of ['import * as c from "./c.js";', 'const c = require("../c");']) {
    for (const use of ["c[key]", "({ ...c })", "Object.values(c)", "for (const key in c) {}"]) {
      assert.ok(usesModuleWhole(`${binding} ${use}`), use);
    }
    assert.ok(!usesModuleWhole(`${binding} f(c.LOW, other.c[0])`));
  }
});
