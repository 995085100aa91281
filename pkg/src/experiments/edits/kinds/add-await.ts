import { isFunction } from "../../../syntax/nodes.ts";
import { type EditKind, isResult, type Path, replace, textOf } from "../edit-kind.ts";

/** Parameters can't wait, even in an async function. */
function mayAwait({ node, parent }: Path): boolean {
  if (!parent || /^Class(Private)?Property$/.test(parent.node.type)) return false;
  return isFunction(parent.node) ? !!parent.node.async && parent.node.body === node : mayAwait(parent);
}

export const addAwait: EditKind = {
  id: "add-await",
  propose(path, source) {
    const { node, parent } = path;
    const isWhole = isResult(path) || parent?.node.type === "ExpressionStatement";
    if (node.type !== "CallExpression" || !isWhole || !mayAwait(path)) return [];
    return [replace(node, `await ${textOf(node, source)}`, "With await before this call")];
  },
};
