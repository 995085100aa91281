// Where the probes of statements go.
import type { Node } from "@babel/types";
import { endOf, isLoop, oneOf, statementsOf, unwrapped } from "../../syntax/nodes.ts";
import { spelling } from "../../syntax/spelling.ts";
import type { Path } from "../../syntax/walk.ts";
import { around, atStartOf, inside, type Wrap } from "../../syntax/wrap.ts";

const isPrefix = oneOf("LabeledStatement", "ExportNamedDeclaration");

/** The outermost statement that starts with this one. A label must stay next to its loop. */
export function withLabels(path: Path): Path {
  const { parent } = path;
  return parent && isPrefix(parent.node) ? withLabels(parent) : path;
}

/**
 * Inserts the counter at the end of the previous statement, which is most often on an earlier line. So columns
 * stay true, for stack traces and for `assert`, which quotes the file at its caller's column.
 */
function beforeStatement(path: Path, count: string): [Node, Wrap] {
  const { node, parent, previous } = withLabels(path);
  const list = parent && statementsOf(parent.node);
  if (!list) return [node, around(node, `{${count};`, "}")];
  if (previous && list[0] !== node) return [node, { ...around(node, `;${count};`), from: endOf(previous) }];
  const opensBlock = parent.node.type === "BlockStatement";
  return [node, opensBlock ? inside(parent.node, `${count};`) : around(node, `${count};`)];
}

/** Whether a value takes its `name` from the variable or field that it is assigned to. */
function takesName(value: Node): boolean {
  const node = unwrapped(value);
  if (node.type === "ArrowFunctionExpression") return true;
  return (node.type === "FunctionExpression" || node.type === "ClassExpression") && !node.id;
}

export function beforeValue(value: Node, target: Node, count: string, end = ""): Wrap {
  if (!takesName(value)) return around(value, `(${count},`, `)${end}`);
  const key = JSON.stringify(spelling(target) ?? "");
  return around(value, `(${count},{[${key}]:`, `}[${key}])${end}`);
}

/** Engines quote an initialiser in their error messages, so it is left as it is wherever the syntax allows. */
function beforeVariable(value: Node, { node, parent }: Path, count: string): [Node, Wrap] | undefined {
  if (node.type !== "VariableDeclarator" || parent?.node.type !== "VariableDeclaration") return undefined;
  const holder = parent.parent?.node.type ?? "";
  if (parent.node.declarations[0] === node && !holder.startsWith("For"))
    return beforeStatement(parent, count);
  const takesPatterns = holder !== "ForInStatement" && !parent.node.kind.endsWith("using");
  return takesPatterns
    ? [node, around(node, `{}=(${count},0),`)]
    : [value, beforeValue(value, node.id, count)];
}

/** The wrap that runs `count` whenever a statement runs, and the node that it goes around. */
export function statementProbe(path: Path, count: string): [Node, Wrap] | undefined {
  const { node, parent } = path;
  switch (parent?.node.type) {
    case "VariableDeclarator":
      return beforeVariable(node, parent, count);
    case "ClassProperty":
    case "ClassPrivateProperty":
      if ("computed" in parent.node && parent.node.computed && takesName(node)) return undefined;
      // A field may lack its semicolon, and the next member's `*` or `[` would continue a parenthesis.
      return [node, beforeValue(node, parent.node.key, count, ";")];
    case "ArrowFunctionExpression":
      return [node, around(node, `(${count},`, ")")];
    default:
      return beforeStatement(path, count);
  }
}

/** The wrap that runs `lap` on each turn of a loop. */
export function loopProbe({ node }: Path, lap: string): [Node, Wrap] | undefined {
  return isLoop(node) ? [node.body, atStartOf(node.body, `${lap};`)] : undefined;
}
