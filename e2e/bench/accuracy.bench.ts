/**
 * Usage: accuracy [FAULTS.csv BUG...]. How well `combined` ranks known faults, what each signal adds, and how it
 * does on a project whose bugs played no part in choosing the weights. By default on the BugsJS bugs.
 */
import { bugsJs, reachableBugs, summary } from "./accuracy/bugs.ts";
import { type Evidence, type Weights, effortWith, evidenceOf, fittedWeights } from "./accuracy/signals.ts";

const [faults, ...inputs] = process.argv.slice(2);
const bugs: Evidence[] = [];
for await (const bug of reachableBugs(faults ? { inputs, options: { faults } } : bugsJs())) {
  bugs.push(evidenceOf(bug));
}

const shipped: Weights = Object.fromEntries(bugs.flatMap(({ weights }) => Object.entries(weights)));
const signals = Object.entries(shipped).filter(([id]) => id !== "coverage");
const models: [string, Weights][] = [
  ["ochiai", { coverage: 1 }],
  ["combined", shipped],
  ...signals.map(([id, weight]): [string, Weights] => [`ochiai with ${id}`, { coverage: 1, [id]: weight }]),
  ...signals.map(([id]): [string, Weights] => [`combined without ${id}`, { ...shipped, [id]: 0 }]),
];
const rows = models.map(
  ([name, weights]) => [name, summary(bugs.map((bug) => effortWith(weights, bug)))] as const,
);

const fitted: Record<string, Weights> = {};
const heldOut = bugs.map((bug) => {
  const others = bugs.filter(({ project }) => project !== bug.project);
  return effortWith((fitted[bug.project] ??= fittedWeights(Object.keys(shipped), others)), bug);
});

console.log(`${bugs.length} bugs:`);
console.table({ ...Object.fromEntries(rows), "each project left out": summary(heldOut) });
console.log("The weights chosen without each project:");
console.table({ shipped, ...fitted });
