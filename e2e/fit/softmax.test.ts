import assert from "node:assert/strict";
import { it } from "node:test";
import { fit } from "./softmax.ts";

const example = (faulty, share = 1) => ({
  candidates: [
    { values: Float64Array.of(1, 5), faulty: faulty === 0 },
    { values: Float64Array.of(0, 5), faulty: faulty === 1 },
  ],
  share,
});

it("gives a factor the log of the odds that it marks the fault, and leaves an idle one at its prior", () => {
  const [marking, idle] = fit([example(0, 3), example(1), example(-1)], { weights: [0, 2], strength: 1e-6 });
  assert.ok(Math.abs(marking - Math.log(3)) < 1e-3, `${marking}`);
  assert.ok(Math.abs(idle - 2) < 1e-3, `${idle}`);
});

it("keeps a factor that is never wrong finite", () => {
  // At the best weight, the slope of the likelihood, 1 / (1 + e^w), equals the prior's pull, w.
  const [weight] = fit([example(0)], { weights: [0, 0], strength: 1 });
  assert.ok(Math.abs(1 / (1 + Math.exp(weight)) - weight) < 1e-3, `${weight}`);
});
