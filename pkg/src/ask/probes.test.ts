import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { transformSync } from "esbuild";
import { StepLog } from "../harness/agent/step-log.ts";
import { AGENT_GLOBAL } from "../harness/protocol.ts";
import { AT_LINE, withProbes } from "./probes.ts";

const SOURCE = `function total(
  prices: number[],
  { by }: { by: number } = { by: 2 },
): number {
  const cart = { get size() { throw new Error("a getter ran") }, user: null };
  try {
    if (cart.user && cart.user.name && cart.size) return 0;
    JSON.parse("{");
  } catch (error) {
    prices.push(by)
  }
  return prices
    .map((price) => price * by)
    .length;
}
total([5]);`;

function printed(line: number, ...expressions: string[]): string[] {
  const steps = new StepLog(() => undefined);
  const { text } = withProbes({ file: "a.ts", line }, SOURCE, expressions);
  assert.equal(runInNewContext(transformSync(text, { loader: "ts" }).code, { [AGENT_GLOBAL]: { steps } }), 2);
  const hits = steps.take().steps.filter(({ statement }) => statement === AT_LINE);
  return hits.map(({ read }) => read.map((pair) => pair.join(" = ")).join("; "));
}

test("finds a place on each kind of line, and reads up to a getter or a missing value", () => {
  for (const line of [1, 2, 4]) assert.deepEqual(printed(line), ["prices = [5]; by = 2"]);
  assert.deepEqual(printed(7), ["cart.user = null; cart = {size: (getter), user: null}"]);
  assert.match(printed(9).join(), /^error = SyntaxError: /);
  assert.deepEqual(printed(13), ["price = 5; by = 2", "price = 2; by = 2"]);
  assert.deepEqual(printed(14, "prices"), ["prices = [5, 2]"]);
  assert.throws(() => printed(15), /No code runs on line 15/);
  assert.throws(() => printed(10, "await by"), /would change the order/);
});
