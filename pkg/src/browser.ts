/** The package's entry in bundlers. */
export * from "./api/index.ts";
export { type Input, type LoadOptions, load } from "./browser/load.ts";
export { type EvaluateOptions, evaluate } from "./browser/evaluate.ts";
