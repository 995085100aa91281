import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fromFirstDifference, gistOf } from "./error-text.ts";

test("a runner's own comparison is left out only where the values are shown", () => {
  const node = "Expected values to be strictly equal:\n+ actual - expected\n\n+ 'a'\n- 'b'";
  assert.equal(gistOf(node, true), "Expected values to be strictly equal");
  assert.equal(gistOf("expect(a).toBe(b)\n\nExpected: 1\nReceived: 2", true), "expect(a).toBe(b)");
  assert.equal(gistOf("Snapshot differs\n- a\n+ b", false), "Snapshot differs - a + b");
});

test("long values are shown from just before they differ, and short ones whole", () => {
  const shared = "one two three four five six seven eight ";
  assert.deepEqual(fromFirstDifference(`${shared}nine`, `${shared}none`), [
    "…x seven eight nine",
    "…x seven eight none",
  ]);
  assert.deepEqual(fromFirstDifference("[1, 2]", "[1, 3]"), ["[1, 2]", "[1, 3]"]);
});

test("the first difference is always near the start of what is shown", () => {
  const text = fc.string({ unit: "grapheme", size: "medium" });
  const property = fc.property(text, text, text, (shared, end, otherEnd) => {
    const [a, b] = fromFirstDifference(`${shared}a${end}`, `${shared}b${otherEnd}`);
    assert.notEqual(a.slice(0, 32), b.slice(0, 32));
    assert.ok(a.endsWith(`a${end}`) && b.endsWith(`b${otherEnd}`));
    assert.doesNotMatch(a, /\p{Surrogate}/u);
  });
  fc.assert(property, { seed: 1 });
});
