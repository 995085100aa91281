import assert from "node:assert/strict";
import { test } from "node:test";
import { differingStretch } from "./difference.ts";

function differing(text: string, other: string): string {
  const { from, to } = differingStretch(text, other);
  return text.slice(from, to);
}

test("the stretch that differs is made of whole words, operators and characters", () => {
  assert.equal(differing("if (n >= 10) go();", "if (n > 10) go();"), ">=");
  assert.equal(differing("[1, 250]", "[1, 120]"), "250");
  assert.equal(differing("a 😀 b", "a 😁 b"), "😀");
});

test("nothing differs in a text that is the same as the other, or only lacks a part of it", () => {
  assert.equal(differing("sort()", "sort()"), "");
  assert.equal(differing("sort()", "sort((a, b) => a - b)"), "");
});
