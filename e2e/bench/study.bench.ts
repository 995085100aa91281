/** How much longer a study takes with all 50 techniques than with one. */
import { allZips, catalog, expectedTechniques, techniqueFlags } from "../study/shared-bugs.ts";
import { cliPath } from "../support/cli.ts";
import { type Cost, costOf, medianCosts } from "./measure.ts";

const ROUNDS = 5;
const [zips, techniques] = [allZips(), expectedTechniques()];

const evaluating = (ids: string[]) => (): Cost =>
  costOf([process.execPath, cliPath, "evaluate", ...zips, "--catalog", catalog(), ...techniqueFlags(ids)]);

const { one, all } = await medianCosts({ one: evaluating(["ochiai"]), all: evaluating(techniques) }, ROUNDS);
const ratio = (key: keyof Cost): number => Number((all[key] / one[key]).toFixed(2));
console.log(`faultlens evaluate on ${zips.length} bugs: seconds and megabytes, medians of ${ROUNDS} rounds`);
console.table({
  "Ochiai alone": one,
  [`${techniques.length} techniques`]: all,
  ratio: { cpu: ratio("cpu"), clock: ratio("clock"), memory: ratio("memory") },
});
