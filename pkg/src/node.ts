/** The package's entry in Node. */
export * from "./api/index.ts";
export { type Input, type LoadOptions, load } from "./node/load.ts";
export { type EvaluateOptions, evaluate } from "./node/evaluate.ts";
export { type PrintOptions, print } from "./node/print.ts";
export type { Hit, Printed, PrintedTest } from "./ask/question.ts";
