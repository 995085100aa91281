import type { Printed, Question } from "../ask/question.ts";
import { DEFAULT_RUN_FILE } from "./save-run.ts";

export interface PrintOptions extends Omit<Question, "place" | "expressions"> {
  /** The run file that was last recorded from the working directory. */
  run?: string;
  signal?: AbortSignal;
}

/** Evaluates expressions just before `FILE:LINE` runs, in the failing tests and the most alike passing one. */
export async function print(
  place: string,
  expressions: string[] = [],
  options: PrintOptions = {},
): Promise<Printed> {
  const { run = DEFAULT_RUN_FILE, signal = new AbortController().signal, test, hits } = options;
  const { Printer } = await import("../ask/printer.ts");
  const printer = new Printer(run, signal);
  return printer.print({ place, expressions, test, hits }).finally(() => printer.close());
}
