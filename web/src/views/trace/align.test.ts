import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import type { Call } from "../../../../pkg/generated/engine.js";
import { align } from "./align.ts";

/** Each call is written as its depth in dots, a one-letter function, its argument, `=` and its result. */
function calls(text: string): Call[] {
  return text.split(" ").map((written) => {
    const [, dots, name, given, result] = /^(\.*)(\w)(\w*)=?(\w*)$/.exec(written);
    return { depth: dots.length, function: name.charCodeAt(0), arguments: [given], result };
  });
}

/** The position of each parting's call in the failing test, and in the passing one. */
function partings(failingText: string, passingText: string): number[][] {
  const [failing, passing] = [calls(failingText), calls(passingText)];
  return align(failing, passing).partings.map((step) => [
    failing.indexOf(step.failing),
    passing.indexOf(step.passing),
  ]);
}

test("tests part at a call that only one makes, and not again inside it", () => {
  assert.deepEqual(partings("a .b .c ..d .e", "a .b .e .f"), [
    [2, -1],
    [-1, 3],
  ]);
});

test("tests part at the innermost call that gives another result for the same arguments", () => {
  assert.deepEqual(partings("a1=x .b2=x .c", "a1=y .b2=y .c"), [[1, 1]]);
});

test("other results for other arguments are no parting", () => {
  assert.deepEqual(partings("a1=x .b1=x", "a2=y .b2=y"), []);
});

test("nor are other results from a call that may have read those arguments", () => {
  assert.deepEqual(partings("a1 .b=x .c", "a2 .b=y .d"), [
    [2, -1],
    [-1, 2],
  ]);
});

test("the extra turn of a loop is the one whose arguments have no match", () => {
  assert.deepEqual(partings("a .b1 .b2 .b3", "a .b2 .b3"), [[1, -1]]);
});

test("every call of each test appears once, in its own order, whatever the depths", () => {
  const call = fc.record({
    depth: fc.nat(4),
    function: fc.nat(2),
    arguments: fc.array(fc.constantFrom("0", "1"), { maxLength: 1 }),
  });
  const property = fc.property(fc.array(call), fc.array(call), (failing, passing) => {
    const { steps } = align(failing, passing);
    assert.deepEqual(
      steps.flatMap((step) => step.failing ?? []),
      failing,
    );
    assert.deepEqual(
      steps.flatMap((step) => step.passing ?? []),
      passing,
    );
    assert.deepEqual(align(failing, failing).partings, []);
  });
  fc.assert(property, { seed: 1 });
});
