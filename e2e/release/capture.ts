/**
 * Usage: FAULTLENS_DATA=DIR tsx e2e/release/capture.ts BUILT_CHECKOUT
 * Writes released.json from a built copy of a release. Run it when a release is made, never to make a test pass.
 */
import { writeFileSync } from "node:fs";
import { names } from "./names.ts";
import { errorCodes, exitStatuses } from "./refusals.ts";
import { shapes } from "./shapes.ts";
import { OWN_INPUTS, realInputs, subjectAt } from "./subject.ts";
import { flagEffects, rankings } from "./values.ts";

const release = await subjectAt(process.argv[2]!);
const released = await names(release);
const captured = {
  names: Object.fromEntries(Object.entries(released).map(([kind, list]) => [kind, list.join(", ")])),
  errorCodes: await errorCodes(release),
  exitStatuses: exitStatuses(release),
  flagEffects: flagEffects(release),
  rankings: await rankings(release, OWN_INPUTS, released.techniques!),
  realRankings: await rankings(release, realInputs(), released.techniques!),
  shapes: await shapes(release),
};
writeFileSync(new URL("released.json", import.meta.url), `${JSON.stringify(captured, null, 2)}\n`);
