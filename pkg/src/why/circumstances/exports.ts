/** What a module's exports stand for. */
import type { Node } from "@babel/types";
import { unwrapped } from "../../syntax/nodes.ts";
import { spelling } from "../../syntax/spelling.ts";
import type { Project } from "./project.ts";

/** A module, then one of its top-level names and that value's properties. */
export interface Value {
  file: string;
  path: string[];
}

const MOST_REEXPORTS = 5;

/** The names that one statement's export of `path` stands for, and the module that has them if it is another. */
function behindExport(node: Node, path: string[]): { specifier?: string; path: string[] } | undefined {
  const [name, ...rest] = path;
  const through = (value: Node, keys: string[]): { path: string[] } | undefined => {
    const inner = unwrapped(value);
    return inner.type === "Identifier" ? { path: [inner.name, ...keys] } : undefined;
  };
  if (node.type === "ExportDefaultDeclaration")
    return name === "default" ? through(node.declaration, rest) : undefined;
  if (node.type === "ExportNamedDeclaration") {
    const part = node.specifiers.find(({ exported }) => spelling(exported) === name);
    const local = part && "local" in part ? [spelling(part.local) ?? ""] : [];
    return part && { specifier: node.source?.value, path: [...local, ...rest] };
  }
  if (node.type !== "ExpressionStatement" || node.expression.type !== "AssignmentExpression")
    return undefined;
  const [target, value] = [spelling(node.expression.left)?.replace(/^module\./, ""), node.expression.right];
  if (target === `exports.${name}`) return through(value, rest);
  if (target !== "exports") return undefined;
  if (value.type !== "ObjectExpression") return through(value, name === "default" ? rest : path);
  const property = value.properties.find((part) => "key" in part && spelling(part.key) === name);
  return property && "value" in property ? through(property.value, rest) : undefined;
}

/** Where an export is defined and what it is called there, after any renaming and passing on. */
export function definitionsOf(project: Project, { file, path }: Value, hops = MOST_REEXPORTS): Value[] {
  const body = project.program(file)?.body ?? [];
  const inModule = (specifier: string, inner: string[]): Value[] => {
    const other = hops > 0 ? project.resolve(specifier, file) : undefined;
    return other ? definitionsOf(project, { file: other, path: inner }, hops - 1) : [];
  };
  const [behind] = body.flatMap((node) => behindExport(node, path) ?? []);
  if (!behind) {
    const passedOn = body.flatMap((node) => (node.type === "ExportAllDeclaration" ? node.source.value : []));
    return [
      { file, path },
      ...passedOn.flatMap((specifier) => (path.length > 0 ? inModule(specifier, path) : [])),
    ];
  }
  if (behind.specifier) return inModule(behind.specifier, behind.path);
  const [name = "", ...rest] = behind.path;
  const imported = project.imports(file).find(({ bindings }) => bindings.has(name));
  if (!imported) return [{ file, path: behind.path }];
  return inModule(imported.specifier, [...(imported.bindings.get(name) ?? []), ...rest]);
}
