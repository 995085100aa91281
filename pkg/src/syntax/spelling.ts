// The names that code spells out.
import type { Node } from "@babel/types";
import { unwrapped } from "./nodes.ts";

/** The text of an identifier, a key or a chain of members. */
export function spelling(wrapped: Node): string | undefined {
  const node = unwrapped(wrapped);
  switch (node.type) {
    case "Identifier":
      return node.name;
    case "PrivateName":
      return `#${node.id.name}`;
    case "MemberExpression":
    case "OptionalMemberExpression":
      return dotted(spelling(node.object), keyName(node.property, node.computed));
    default:
      return literalKey(node);
  }
}

/** The value of a literal that can be a property's name. */
export function literalKey(wrapped: Node): string | undefined {
  const node = unwrapped(wrapped);
  return node.type === "StringLiteral" || node.type === "NumericLiteral" ? String(node.value) : undefined;
}

/** The name of a property, unless it is computed as the code runs. */
export function keyOf(key: Node, computed?: boolean | null): string | undefined {
  return computed ? literalKey(key) : spelling(key);
}

/** A key as a reader would say it: `total`, or `[Symbol.iterator]`. */
export function keyName(key: Node, computed?: boolean | null): string {
  const name = spelling(key) ?? "computed";
  return computed && key.type !== "StringLiteral" ? `[${name}]` : name;
}

/** `Cart.total`, or `Cart[Symbol.iterator]`. */
export function dotted(owner: string | undefined, member: string): string {
  return owner ? `${owner}${member.startsWith("[") ? "" : "."}${member}` : member;
}
