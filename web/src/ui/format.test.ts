import assert from "node:assert/strict";
import { test } from "node:test";
import { location, matcher, scoreText } from "./format.ts";

test("scores of any size stay short", () => {
  const scores = [0, 0.57735, -2.5, 1234.5, 3e-7, 2 ** 40, Infinity, -Infinity];
  assert.deepEqual(scores.map(scoreText), ["0", "0.577", "-2.500", "1,235", "3.0e-7", "1.1e+12", "∞", "−∞"]);
});

test("a place shows as much as is known", () => {
  const places = [
    { file: "a.js", line: 3 },
    { file: "a.js", line: null },
    { file: null, line: null },
  ];
  assert.deepEqual(places.map(location), ["a.js:3", "a.js", ""]);
});

test("a search wants every word, in any order and case", () => {
  assert.deepEqual(["Cart.total src/cart.js", "total src/sum.js"].map(matcher(" TOTAL  cart")), [
    true,
    false,
  ]);
});
