/** One-line bugs of the kinds that people write: a wrong operator, a wrong constant, a negated condition. */
import type { Node } from "@babel/types";
import { endOf, isFunction, startOf } from "../../pkg/src/syntax/nodes.ts";
import { parseSource } from "../../pkg/src/syntax/parse.ts";
import { childrenOf } from "../../pkg/src/syntax/walk.ts";

export interface Mutation {
  line: number;
  column: number;
  from: number;
  to: number;
  replacement: string;
}

const SWAPS: Record<string, string> = {
  ...{ "<": "<=", "<=": "<", ">": ">=", ">=": ">", "===": "!==", "!==": "===", "==": "!=", "!=": "==" },
  ...{ "+": "-", "-": "+", "*": "/", "&&": "||", "||": "&&", "&": "|", "|": "&", "^": "|", "<<": ">>" },
};

function changeOf(node: Node, text: string): Pick<Mutation, "from" | "to" | "replacement"> | undefined {
  const whole = (target: Node, replacement: string) => ({
    from: startOf(target),
    to: endOf(target),
    replacement,
  });
  switch (node.type) {
    case "BinaryExpression":
    case "LogicalExpression": {
      const replacement = SWAPS[node.operator];
      const from = text.indexOf(node.operator, endOf(node.left));
      return replacement ? { from, to: from + node.operator.length, replacement } : undefined;
    }
    case "BooleanLiteral":
      return whole(node, String(!node.value));
    case "NumericLiteral":
      return whole(node, String(node.value + 1));
    case "UnaryExpression":
      return node.operator === "!"
        ? { from: startOf(node), to: startOf(node) + 1, replacement: "" }
        : undefined;
    default:
      return undefined;
  }
}

/** Every possible bug inside the functions of a file. */
export function mutationsOf(file: string, text: string): Mutation[] {
  const visit = (node: Node, inFunction: boolean): Mutation[] => {
    if (/^TS.*Type/.test(node.type)) return [];
    const change = inFunction ? changeOf(node, text) : undefined;
    const inner = childrenOf(node).flatMap((child) => visit(child, inFunction || isFunction(node)));
    if (!change) return inner;
    const lines = text.slice(0, change.from).split("\n");
    return [{ line: lines.length, column: lines.at(-1)!.length, ...change }, ...inner];
  };
  return visit(parseSource(file, text), false);
}

export const mutated = (text: string, { from, to, replacement }: Mutation): string =>
  text.slice(0, from) + replacement + text.slice(to);
