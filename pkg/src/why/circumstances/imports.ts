/** What a module imports, in either module system, and what its exports stand for. */
import type { Node, Program } from "@babel/types";
import { isCall, isMember, unwrapped } from "../../syntax/nodes.ts";
import { boundNames } from "../../syntax/scopes.ts";
import { keyOf, literalKey, spelling } from "../../syntax/spelling.ts";
import { holderOf, type Path, pathsIn } from "../../syntax/walk.ts";
import type { Project } from "./project.ts";

export interface Import {
  specifier: string;
  /** The string that names the module. */
  source: Node;
  /** For each name that it binds, the export and the properties that this stands for. */
  bindings: Map<string, string[]>;
}

/** A module, then one of its top-level names and that value's properties. */
export interface Value {
  file: string;
  path: string[];
}

const MOST_REEXPORTS = 5;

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

export function importsOf(program: Program): Import[] {
  return pathsIn({ node: program }).flatMap((path) => {
    const found = importAt(path);
    const specifier = found && literalKey(found.source);
    return found && specifier ? { ...found, specifier } : [];
  });
}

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
