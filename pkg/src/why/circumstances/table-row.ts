/** Finds the row of a table that a test was made from, by the values that its title quotes. */
import type { Node } from "@babel/types";
import { endOf, isCall, isFunction, startOf } from "../../syntax/nodes.ts";
import { literalKey } from "../../syntax/spelling.ts";
import { childrenOf, type Path } from "../../syntax/walk.ts";

function literalsIn(node: Node): string[] {
  if (node.type === "TemplateElement") return [node.value.cooked ?? ""];
  if (node.type === "ObjectProperty") return literalsIn(node.value);
  const own = literalKey(node);
  return own === undefined ? (isFunction(node) ? [] : childrenOf(node).flatMap(literalsIn)) : [own];
}

/** Where a title has a value as a whole, from a position on, or -1. */
function positionOf(value: string, title: string, from = 0): number {
  const at = title.indexOf(value, from);
  const joins = (left = "", right = ""): boolean => /^\w\w$/.test(left + right);
  const isPart = joins(title[at - 1], value[0]) || joins(value.at(-1), title[at + value.length]);
  return at >= 0 && isPart ? positionOf(value, title, at + 1) : at;
}

/** The length of a row's values that a title has. Those that it has in the row's order count twice. */
function likeness(values: string[], title: string): number {
  let from = 0;
  return values.reduce((sum, value) => {
    const at = positionOf(value, title, from);
    if (at >= 0) from = at + value.length;
    return sum + value.length * (Number(at >= 0) + Number(positionOf(value, title) >= 0));
  }, 0);
}

/** `others` are the titles of the other tests that the same `line` defines. A row is an element, or a helper's call. */
export function rowOf(title: string, others: string[], line: number, nodes: Path[]): number | undefined {
  const isOther = ({ loc }: Node): boolean => !loc || line < loc.start.line || loc.end.line < line;
  const rows = nodes.flatMap(({ node, parent }) => {
    const isHelperCall = parent?.node.type === "ExpressionStatement" && isCall(node) && isOther(node);
    return isHelperCall || parent?.node.type === "ArrayExpression" ? node : [];
  });
  const scored = rows.map((row) => {
    const values = literalsIn(row)
      .map((value) => value.trim())
      .filter(Boolean);
    const own = likeness(values, title);
    return { row, score: own > 0 && others.every((other) => likeness(values, other) < own) ? own : 0 };
  });
  const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
  const [first, ...rest] = scored.filter(({ score }) => score === best).map(({ row }) => row);
  const isAmbiguous = !first || rest.some((row) => startOf(row) >= endOf(first));
  return best > 0 && !isAmbiguous ? first.loc?.start.line : undefined;
}
