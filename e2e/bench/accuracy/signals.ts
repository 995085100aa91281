/** The signals of `combined` as the engine explains them, so that other weights can be tried. */
import { type Effort, type KnownBug, type Scored, effort, mean } from "./bugs.ts";

/** By signal id. */
export type Weights = Record<string, number>;

export interface Evidence {
  /** The part of the bug's name before its number. */
  project: string;
  /** The engine's own. */
  weights: Weights;
  suspects: (Omit<Scored, "score"> & { values: Record<string, number> })[];
}

/** The powers that a search tries for each signal. */
const CANDIDATES = [0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6];

export function evidenceOf({ name, run, faults }: KnownBug): Evidence {
  const [elements, weights] = [run.elements(), {} as Weights];
  const covered = run.rank().ranking.filter(({ ef }) => ef > 0);
  const suspects = covered.map(({ id }) => {
    const { working } = run.explain(id);
    const signals = working.kind === "combined" ? working.signals : [];
    for (const signal of signals) weights[signal.id] = signal.weight;
    const values = Object.fromEntries(signals.map((signal) => [signal.id, signal.value]));
    return { values, faulty: faults.has(id), size: (elements[id]?.statements ?? 0) + 1 };
  });
  return { project: name.replace(/-\d+$/, ""), weights, suspects };
}

export function effortWith(weights: Weights, { suspects }: Evidence): Effort {
  const powers = Object.entries(weights);
  const score = (values: Record<string, number>): number =>
    powers.reduce((product, [id, power]) => product * (values[id] ?? 1) ** power, 1);
  return effort(suspects.map(({ values, faulty, size }) => ({ score: score(values), faulty, size })));
}

/**
 * The weights that suit these bugs best, starting from Ochiai and changing one at a time. The cost is the mean
 * log of rank plus that of wasted statements, so that neither one bad bug nor one measure decides.
 */
export function fittedWeights(ids: string[], bugs: Evidence[]): Weights {
  const cost = (weights: Weights): number =>
    mean(
      bugs
        .map((bug) => effortWith(weights, bug))
        .map(({ rank, wastedStatements }) => Math.log(rank) + Math.log1p(wastedStatements)),
    );
  const others = ids.filter((id) => id !== "coverage");
  let best: Weights = { ...Object.fromEntries(others.map((id) => [id, 0])), coverage: 1 };
  for (;;) {
    const tried = others.flatMap((id) => CANDIDATES.map((power) => ({ ...best, [id]: power })));
    const costs = tried.map(cost);
    const lowest = Math.min(...costs);
    if (lowest >= cost(best)) return best;
    best = tried[costs.indexOf(lowest)]!;
  }
}
