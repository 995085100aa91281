import assert from "node:assert/strict";
import { it } from "node:test";
import { describeFailure } from "./failures.ts";
import type { Host } from "./host.ts";

it("keeps the place where two long values first differ", () => {
  const host = { inspect: String, mask: String } as Host;
  for (const common of [0, 150, 195, 5000]) {
    const [expected, actual] = ["left", "right"].map(
      (middle) => "a".repeat(common) + middle + "z".repeat(300),
    );
    const failure = describeFailure({ expected, actual }, host);
    assert.match(failure.expected!, /^(?=.{200}$)…?a*leftz+…$/);
    assert.match(failure.actual!, /^(?=.{200}$)…?a*rightz+…$/);
  }
});
