/** How long each family of techniques takes to re-rank Eslint-79 through the API, with all its failing tests. */
import { load } from "faultlens";
import { eslintZip } from "../support/data.ts";
import { median } from "./measure.ts";

const ROUNDS = 5;

const run = await load(eslintZip());
const available = run.techniques().filter(({ unavailable }) => !unavailable);

function milliseconds(action: () => unknown): number {
  const started = performance.now();
  action();
  return performance.now() - started;
}

const times = new Map(available.map(({ id }) => [id, [] as number[]]));
const afterSelecting: number[] = [];
for (let round = 0; round < ROUNDS; round++) {
  // A new selection empties the engine's caches, so no round profits from the one before.
  run.select({});
  afterSelecting.push(
    milliseconds(() => (run.select({ ignoreBaseline: true }), run.rank({ technique: "ochiai" }))),
  );
  for (const [technique, samples] of times) samples.push(milliseconds(() => run.rank({ technique })));
}

const slowest: Record<string, { technique: string; ms: number }> = {};
for (const { id, family } of available) {
  const ms = Number(median(times.get(id)!).toFixed(1));
  if (ms > (slowest[family]?.ms ?? -1)) slowest[family] = { technique: id, ms };
}
console.log(
  `The slowest of each family, with ${run.summary().tests.failed} failing tests (median of ${ROUNDS}):`,
);
console.table({
  ...slowest,
  "a new selection": { technique: "ochiai", ms: Number(median(afterSelecting).toFixed(1)) },
});
