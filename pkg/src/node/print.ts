import type { Printed, Question } from "../ask/question.ts";
import { askWatch } from "../ask/socket.ts";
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
  const question = { place, expressions, test, hits };
  const fromWatch = await askWatch(run, question, signal);
  if (fromWatch) return fromWatch;
  const { Printer } = await import("../ask/printer.ts");
  const printer = new Printer(run);
  return printer.print(question, signal).finally(() => printer.close());
}
