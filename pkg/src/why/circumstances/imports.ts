/** What a module imports, in either module system. */
import type { Node } from "@babel/types";
import { isCall, isMember } from "../../syntax/nodes.ts";
import { boundNames } from "../../syntax/scopes.ts";
import { keyOf, literalKey, spelling } from "../../syntax/spelling.ts";
import { holderOf, type Path } from "../../syntax/walk.ts";

export interface Import {
  specifier: string;
  /** The string that names the module. */
  source: Node;
  /** For each name that it binds, the export and the properties that this stands for. */
  bindings: Map<string, string[]>;
}

/** `@scope/name` for `@scope/name/part`. */
export const packageOf = (specifier: string): string =>
  specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");

/** Follows `require("m").a` out to the variable that it is kept in. */
function bindingsOf(path: Path, keys: string[] = []): Import["bindings"] {
  const holder = holderOf(path);
  if (!holder) return new Map();
  const { node } = holder;
  if (node.type === "AwaitExpression") return bindingsOf(holder, keys);
  if (isMember(node)) return bindingsOf(holder, [...keys, keyOf(node.property, node.computed) ?? ""]);
  if (node.type !== "VariableDeclarator") return new Map();
  if (node.id.type !== "ObjectPattern") return new Map(boundNames(node.id).map((name) => [name, keys]));
  return new Map(
    node.id.properties.flatMap((part) => {
      const key = "key" in part ? keyOf(part.key, part.computed) : undefined;
      return boundNames(part).map((name) => [name, key === undefined ? keys : [...keys, key]]);
    }),
  );
}

function importAt(path: Path): Omit<Import, "specifier"> | undefined {
  const { node } = path;
  if (node.type === "ImportDeclaration" && node.importKind !== "type") {
    const bindings = node.specifiers.map((part): [string, string[]] => {
      const name = "imported" in part ? spelling(part.imported) : "default";
      return [part.local.name, part.type === "ImportNamespaceSpecifier" ? [] : [name ?? ""]];
    });
    return { source: node.source, bindings: new Map(bindings) };
  }
  if ((node.type === "ExportAllDeclaration" || node.type === "ExportNamedDeclaration") && node.source)
    return { source: node.source, bindings: new Map() };
  const loads = isCall(node) && (node.callee.type === "Import" || spelling(node.callee) === "require");
  return loads && node.arguments[0] ? { source: node.arguments[0], bindings: bindingsOf(path) } : undefined;
}

export function importsAmong(nodes: Path[]): Import[] {
  return nodes.flatMap((path) => {
    const found = importAt(path);
    const specifier = found && literalKey(found.source);
    return found && specifier ? { ...found, specifier } : [];
  });
}
