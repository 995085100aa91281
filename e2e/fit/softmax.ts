/** Fits the weights of a softmax over candidates, by Newton's method. */

/** One bug: for each candidate, its factors' values and whether the fix belongs there. */
export interface Example {
  candidates: { values: Float64Array; faulty: boolean }[];
  /** How much it counts. */
  share: number;
}

/** What a weight is without evidence, and how strongly it is held there. */
export interface Prior {
  weights: number[];
  strength: number;
}

const MOST_STEPS = 50;
const SETTLED = 0.003;
/** Candidates less likely than this are left out of the curvature, which only sets the size of a step. */
const NEGLIGIBLE = 1e-3;

function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at]! * b[at]!;
  return sum;
}

function addTo(sum: Float64Array, values: Float64Array, times: number): void {
  for (let at = 0; at < sum.length; at++) sum[at]! += times * values[at]!;
}

/** The candidates' probabilities, and the mean of their values under those. */
function weigh(candidates: Example["candidates"], weights: Float64Array): [number[], Float64Array] {
  const logits = candidates.map(({ values }) => dot(values, weights));
  const highest = logits.reduce((a, b) => Math.max(a, b));
  const odds = logits.map((logit) => Math.exp(logit - highest));
  const total = odds.reduce((a, b) => a + b);
  const probabilities = odds.map((one) => one / total);
  const mean = new Float64Array(weights.length);
  candidates.forEach(({ values }, at) => addTo(mean, values, probabilities[at]!));
  return [probabilities, mean];
}

/** Gauss-Jordan elimination, which needs no pivoting for a positive definite matrix. Consumes its arguments. */
function solve(matrix: Float64Array[], right: Float64Array): Float64Array {
  matrix.forEach((pivot, column) => {
    matrix.forEach((row, at) => {
      const times = at === column ? 0 : -row[column]! / pivot[column]!;
      addTo(row, pivot, times);
      right[at]! += times * right[column]!;
    });
  });
  return right.map((value, at) => value / matrix[at]![at]!);
}

function newtonStep(examples: Example[], prior: Prior, weights: Float64Array): Float64Array {
  const slope = weights.map((weight, at) => prior.strength * (prior.weights[at]! - weight));
  const curvature = prior.weights.map((_, row) => weights.map((_, at) => (at === row ? prior.strength : 0)));
  for (const { candidates, share } of examples) {
    const faulty = candidates.filter((candidate) => candidate.faulty);
    if (faulty.length === 0) continue;
    const [probabilities, mean] = weigh(candidates, weights);
    addTo(slope, weigh(faulty, weights)[1], share);
    addTo(slope, mean, -share);
    candidates.forEach(({ values }, at) => {
      if (probabilities[at]! < NEGLIGIBLE * Math.min(1, 100 / candidates.length)) return;
      const apart = values.map((value, factor) => value - mean[factor]!);
      apart.forEach((value, row) => addTo(curvature[row]!, apart, share * probabilities[at]! * value));
    });
  }
  return solve(curvature, slope);
}

/** The weights that give the most probability to the faulty candidates of each example, taken together. */
export function fit(examples: Example[], prior: Prior, start = prior.weights): number[] {
  const weights = Float64Array.from(start);
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const step = newtonStep(examples, prior, weights);
    const longest = Math.max(...step.map(Math.abs));
    addTo(weights, step, 1 / Math.max(1, longest));
    if (longest < SETTLED) break;
  }
  return [...weights];
}
