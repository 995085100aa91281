/** The package's entry in Node. */
export * from "./api/index.ts";
export { type Input, type LoadOptions, load } from "./node/load.ts";
export { type EvaluateOptions, evaluate } from "./node/evaluate.ts";
