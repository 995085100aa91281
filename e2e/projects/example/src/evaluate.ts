import { cellsBetween } from "./address.ts";
import { CellError } from "./errors.ts";
import type { Formula } from "./parser.ts";
import { deviation, mean, median, nthLargest, nthSmallest, sum } from "./statistics.ts";

export type Value = number | string | undefined;

export interface Cells {
  value(name: string): Value;
}

const functions: Record<string, (...inputs: number[][]) => number> = {
  SUM: (...inputs) => sum(inputs.flat()),
  COUNT: (...inputs) => inputs.flat().length,
  AVERAGE: (...inputs) => mean(inputs.flat()),
  MEDIAN: (...inputs) => median(inputs.flat()),
  STDEVP: (...inputs) => deviation(inputs.flat()),
  SMALL: (values, [n]) => nthSmallest(values, n),
  LARGE: (values, [n]) => nthLargest(values, n),
  ROUND: ([value], [digits] = [0]) => Number(value.toFixed(digits)),
};

function operate(operator: string, left: number, right: number): number {
  if (operator === "+") return left + right;
  if (operator === "-") return left - right;
  if (operator === "*") return left * right;
  if (right === 0) throw new CellError("#DIV/0!", "division by zero");
  return left / right;
}

export class Evaluator {
  constructor(private readonly cells: Cells) {}

  number(formula: Formula): number {
    switch (formula.kind) {
      case "number":
        return formula.value;
      case "cell":
        return this.cell(formula.name);
      case "operation":
        return operate(formula.operator, this.number(formula.left), this.number(formula.right));
      case "call":
        return this.call(formula.name, formula.inputs);
      case "range":
        throw new CellError("#VALUE!", "a range is not a number");
    }
  }

  private cell(name: string): number {
    const value = this.cells.value(name) ?? 0;
    if (typeof value === "string") throw new CellError("#VALUE!", `${name} holds text`);
    return value;
  }

  /** Text and empty cells are left out. */
  private range(from: string, to: string): number[] {
    const numbers: number[] = [];
    for (const name of cellsBetween(from, to)) {
      const value = this.cells.value(name);
      if (typeof value === "number") numbers.push(value);
    }
    return numbers;
  }

  private call(name: string, inputs: Formula[]): number {
    if (!Object.hasOwn(functions, name)) throw new CellError("#NAME?", `there is no function ${name}`);
    const lists: number[][] = [];
    for (const input of inputs) {
      lists.push(input.kind === "range" ? this.range(input.from, input.to) : [this.number(input)]);
    }
    return functions[name](...lists);
  }
}
