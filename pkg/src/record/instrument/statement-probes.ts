// Where each statement's counter goes.
import type { Node } from "@babel/types";
import { type Path, spelling } from "./names.ts";
import { around, type Wrap } from "./probe-writer.ts";
import { unwrapped } from "./syntax.ts";

const STATEMENT_LISTS = /^(Program|BlockStatement|StaticBlock|SwitchCase|TSModuleBlock)$/;

/** The outermost statement that starts with this one. A label must stay next to its loop. */
export function withLabels(path: Path): Path {
  const { parent } = path;
  return parent && /^(LabeledStatement|ExportNamedDeclaration)$/.test(parent.node.type)
    ? withLabels(parent)
    : path;
}

function beforeStatement(path: Path, count: string): [Node, Wrap] {
  const { node, parent } = withLabels(path);
  const inList = STATEMENT_LISTS.test(parent?.node.type ?? "");
  return [node, inList ? around(node, `${count};`) : around(node, `{${count};`, "}")];
}

/** Whether a value takes its `name` from the variable or field that it is assigned to. */
function takesName(value: Node): boolean {
  const node = unwrapped(value);
  if (node.type === "ArrowFunctionExpression") return true;
  return (node.type === "FunctionExpression" || node.type === "ClassExpression") && !node.id;
}

function beforeValue(value: Node, target: Node, count: string): Wrap {
  if (!takesName(value)) return around(value, `(${count},`, ")");
  const key = JSON.stringify(spelling(target) ?? "");
  return around(value, `(${count},{[${key}]:`, `}[${key}])`);
}

/** The wrap that runs `count` whenever a statement runs, and the node that it goes around. */
export function statementProbe(path: Path, count: string): [Node, Wrap] | undefined {
  const { node, parent } = path;
  switch (parent?.node.type) {
    case "VariableDeclarator": {
      // Engines quote an initialiser in their error messages, so the first one is left as it is.
      const declaration = parent.parent;
      const first = declaration?.node.type === "VariableDeclaration" && declaration.node.declarations[0];
      const inLoopHead = /^For/.test(declaration?.parent?.node.type ?? "");
      if (declaration && first === parent.node && !inLoopHead) return beforeStatement(declaration, count);
      return [node, beforeValue(node, parent.node.id, count)];
    }
    case "ClassProperty":
    case "ClassPrivateProperty":
      if ("computed" in parent.node && parent.node.computed && takesName(node)) return undefined;
      return [node, beforeValue(node, parent.node.key, count)];
    case "ArrowFunctionExpression":
      return [node, around(node, `(${count},`, ")")];
    default:
      return beforeStatement(path, count);
  }
}
