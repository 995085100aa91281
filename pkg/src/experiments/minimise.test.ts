import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { minimise } from "./minimise.ts";

const upTo = (count: number): number[] => Array.from({ length: count }, (_, n) => n);

test("finds exactly the items that are needed together, and asks nothing twice", async () => {
  const property = fc.asyncProperty(fc.subarray(upTo(24), { minLength: 1, maxLength: 5 }), async (needed) => {
    const asked: string[] = [];
    const hasEffect = async (items: number[]): Promise<boolean> => {
      asked.push(items.join());
      return needed.every((item) => items.includes(item));
    };
    assert.deepEqual(await minimise(upTo(24), hasEffect, () => true), { items: needed, minimal: true });
    assert.equal(new Set(asked).size, asked.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("finds one item among many by halves", async () => {
  let asked = 0;
  const { items } = await minimise(
    upTo(1024),
    async (some) => (asked++, some.includes(1023)),
    () => true,
  );
  assert.deepEqual(items, [1023]);
  assert.ok(asked <= 20, `${asked} tries`);
});

test("when time runs out, gives the smallest set so far and says that it is not minimal", async () => {
  let asked = 0;
  const result = await minimise(
    upTo(8),
    async (some) => (asked++, some.includes(1)),
    () => asked < 1,
  );
  assert.deepEqual(result, { items: [0, 1, 2, 3], minimal: false });
});
