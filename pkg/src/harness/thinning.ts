// Chooses what to keep of more calls or steps than there is room for.
import type { Step } from "../../generated/engine.js";

/** Of one test. */
export const MOST_STEPS = 1000;

/** The latest item of every kind, then the one before, and so on, since a failure comes at the end of a test. */
export function byTurns<Item>(items: Item[], kindOf: (item: Item) => string): Item[] {
  const counts = new Map<string, number>();
  const aged = items.toReversed().map((item) => {
    const kind = kindOf(item);
    const age = counts.get(kind) ?? 0;
    counts.set(kind, age + 1);
    return { item, age };
  });
  return aged.sort((a, b) => a.age - b.age).map(({ item }) => item);
}

/** Tells apart the previews of a number, a negative one, zero, NaN, an empty text, an error and the like. */
export const kindOfValue = (preview = ""): string =>
  /^(0$|""|\[\]|\{\}|[a-zA-Z]+|\D)/.exec(preview)?.[0] ?? "number";

/** Keeps each statement's first step, and the rare kinds of value before the common ones. */
export function thinnedSteps<Kept extends Step>(steps: Kept[], most: number): Kept[] {
  if (steps.length <= most) return steps;
  const kindOf = ({ statement, nth, read, gave }: Step): string =>
    [
      statement,
      nth === 1,
      kindOfValue(gave ?? undefined),
      ...read.map(([, value]) => kindOfValue(value)),
    ].join();
  const kept = new Set(byTurns(steps, kindOf).slice(0, most));
  return steps.filter((step) => kept.has(step));
}

/** Steps as a process hands them over. `counts` has how often each statement ran, kept or not. */
export interface StepBatch {
  steps: Step[];
  counts: [statement: number, count: number][];
}

/** Numbers the steps of several batches as one series. */
export function joinedSteps(batches: StepBatch[]): Step[] {
  const totals = new Map<number, number>();
  const steps = batches.flatMap(({ steps, counts }) => {
    const numbered = steps.map((step) => ({ ...step, nth: step.nth + (totals.get(step.statement) ?? 0) }));
    for (const [statement, count] of counts) totals.set(statement, (totals.get(statement) ?? 0) + count);
    return numbered;
  });
  return steps.map((step) => ({ ...step, of: totals.get(step.statement) ?? 0 }));
}
