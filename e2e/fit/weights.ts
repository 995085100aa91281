/** Where fitted weights are kept. */
import { readFileSync, writeFileSync } from "node:fs";

/** By the id of a factor. */
export type Weights = Record<string, number>;

const SHIPPED = new URL("../../crate/src/evidence/weights.json", import.meta.url);
const LEFT_OUT = new URL("left-out.json", import.meta.url);

const read = (file: URL): unknown => JSON.parse(readFileSync(file, "utf8"));

export const shippedWeights = (): Weights => read(SHIPPED) as Weights;

export const leftOutWeights = (): Record<string, Weights> => read(LEFT_OUT) as Record<string, Weights>;

/** The weights of the fit that saw none of a project's bugs. */
export function weightsWithout(project: string): Weights {
  const weights = leftOutWeights()[project];
  if (!weights) throw new Error(`No fit left out "${project}". Run: npm run bench -- fit`);
  return weights;
}

export function writeWeights(shipped: Weights, leftOut: Record<string, Weights>): void {
  writeFileSync(SHIPPED, `${JSON.stringify(shipped, null, 2)}\n`);
  const rows = Object.entries(leftOut).map((row) => row.map((part) => JSON.stringify(part)).join(": "));
  writeFileSync(LEFT_OUT, `{\n  ${rows.join(",\n  ")}\n}\n`);
}
