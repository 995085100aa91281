// Engines quote code in some error messages: "(list || []).map is not a function". No probe may go inside such code.
import type { Node } from "@babel/types";
import { isDestructuring, isTransparent, oneOf } from "../../syntax/nodes.ts";
import { holderOf, type Path } from "../../syntax/walk.ts";

/** Whether a node's own error quotes this child. */
function quotes({ node, parent }: Path, child: Node): boolean {
  switch (node.type) {
    case "CallExpression":
    case "OptionalCallExpression":
    case "NewExpression":
      return node.callee === child;
    case "TaggedTemplateExpression":
      return node.tag === child;
    case "ForOfStatement":
      return node.right === child;
    case "SpreadElement":
      return parent?.node.type !== "ObjectExpression";
    case "YieldExpression":
      return !!node.delegate;
    case "VariableDeclarator":
      return node.init === child && isDestructuring(node.id);
    case "AssignmentExpression":
      return node.right === child && isDestructuring(node.left);
    default:
      return false;
  }
}

const isSpelledOut = oneOf(
  "MemberExpression",
  "OptionalMemberExpression",
  "BinaryExpression",
  "LogicalExpression",
  "UnaryExpression",
  "UpdateExpression",
  "SequenceExpression",
  "ArrayExpression",
  "TemplateLiteral",
);

/** The outermost node whose error would quote an expression, if there is one. */
export function quoterOf(path: Path): Path | undefined {
  let quoter: Path | undefined;
  for (let inner = path; inner.parent; inner = inner.parent) {
    const outer = inner.parent;
    if (quotes(outer, inner.node)) quoter = outer;
    else if (!isSpelledOut(outer.node) && !isTransparent(outer.node)) break;
  }
  return quoter;
}

/** The next link of an optional chain. TypeScript's `!` does not end a chain. */
export function nextLink({ node, parent }: Path): Path | undefined {
  const outer = parent?.node;
  if (outer?.type === "OptionalMemberExpression") return outer.object === node ? parent : undefined;
  if (outer?.type === "OptionalCallExpression") return outer.callee === node ? parent : undefined;
  return outer?.type === "TSNonNullExpression" ? parent : undefined;
}

/** An expression with the rest of its optional chain, or nothing if that is deleted, and so can't be wrapped. */
export function wholeChain(path: Path): Path | undefined {
  const next = nextLink(path);
  if (next) return wholeChain(next);
  const holder = holderOf(path);
  return holder?.node.type === "UnaryExpression" && holder.node.operator === "delete" ? undefined : path;
}

/** Whether an expression is evaluated whenever one around it is. */
export function alwaysRunsIn(outer: Path, { node, parent }: Path): boolean {
  if (!parent || node === outer.node) return true;
  const holder = parent.node;
  if (holder.type === "LogicalExpression" && holder.right === node) return false;
  if (holder.type === "OptionalMemberExpression" && holder.property === node) return false;
  return alwaysRunsIn(outer, parent);
}
