import { type EditKind, replace } from "../edit-kind.ts";

/** Built-in methods that take the same arguments and are easily mixed up. */
const FAMILIES = [
  ...["min max", "floor ceil round", "some every", "startsWith endsWith includes", "indexOf lastIndexOf"],
  ...["find findLast", "push unshift", "pop shift", "slice splice", "replace replaceAll", "padStart padEnd"],
  ...["trim trimStart trimEnd", "toLowerCase toUpperCase", "keys values", "map flatMap"],
].map((family) => family.split(" "));

export const swapMethod: EditKind = {
  id: "swap-method",
  propose({ node }) {
    if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return [];
    const { property, computed } = node.callee;
    if (computed || property.type !== "Identifier") return [];
    const family = FAMILIES.find((names) => names.includes(property.name)) ?? [];
    return family.filter((name) => name !== property.name).map((name) => replace(property, name));
  },
};
