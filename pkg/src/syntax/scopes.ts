// Which names a piece of code declares, so that a local variable is not taken for a top-level one.
import type { Node } from "@babel/types";
import { isFunction, isStatement, oneOf } from "./nodes.ts";
import { childrenOf, type Path } from "./walk.ts";

/** The variables that a pattern binds. */
export function boundNames(pattern: Node | null | undefined): string[] {
  switch (pattern?.type) {
    case "Identifier":
      // TypeScript declares the type of `this` as if it were a parameter.
      return pattern.name === "this" ? [] : [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap(boundNames);
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "ObjectProperty":
      return boundNames(pattern.value);
    case "AssignmentPattern":
      return boundNames(pattern.left);
    case "RestElement":
      return boundNames(pattern.argument);
    case "TSParameterProperty":
      return boundNames(pattern.parameter);
    default:
      return [];
  }
}

const declaresItsName = oneOf(
  "FunctionDeclaration",
  "ClassDeclaration",
  "TSEnumDeclaration",
  "TSImportEqualsDeclaration",
);

function declaredBy(node: Node): string[] {
  if (node.type === "VariableDeclaration") return node.declarations.flatMap(({ id }) => boundNames(id));
  if (node.type === "ImportDeclaration") return node.specifiers.map(({ local }) => local.name);
  if (node.type === "SwitchCase") return node.consequent.flatMap(declaredBy);
  if ("declaration" in node && node.declaration) return declaredBy(node.declaration);
  return declaresItsName(node) ? boundNames(node.id) : [];
}

const isVar = (node: Node): boolean => node.type === "VariableDeclaration" && node.kind === "var";

/** A `var` belongs to its function, however deep the block that it is in. */
function varsIn(node: Node): string[] {
  if (isVar(node)) return declaredBy(node);
  const holdsStatements = isStatement(node)
    ? node.type !== "ExpressionStatement"
    : node.type === "Program" || node.type === "SwitchCase" || node.type === "CatchClause";
  return holdsStatements ? childrenOf(node).flatMap(varsIn) : [];
}

const isBlockScope = oneOf(
  "BlockStatement",
  "StaticBlock",
  "TSModuleBlock",
  "ForStatement",
  "ForInStatement",
  "ForOfStatement",
  "SwitchStatement",
);

function namesOf(node: Node): string[] {
  if (node.type === "Program") return [...node.body.flatMap(declaredBy), ...varsIn(node)];
  if (node.type === "CatchClause") return boundNames(node.param);
  if (isFunction(node)) {
    const own = node.type === "FunctionExpression" ? boundNames(node.id) : [];
    return [...own, ...node.params.flatMap(boundNames), ...varsIn(node.body)];
  }
  return isBlockScope(node)
    ? childrenOf(node)
        .filter((child) => !isVar(child))
        .flatMap(declaredBy)
    : [];
}

export class Scopes {
  readonly #names = new Map<Node, Set<string>>();

  declares(node: Node, name: string): boolean {
    let names = this.#names.get(node);
    if (!names) this.#names.set(node, (names = new Set(namesOf(node))));
    return names.has(name);
  }

  /** Whether anything between a path and the top level declares a name. */
  isLocal({ parent }: Path, name: string): boolean {
    for (let outer = parent; outer?.parent; outer = outer.parent) {
      const { node } = outer;
      const isScope = isFunction(node) || isBlockScope(node) || node.type === "CatchClause";
      if (isScope && this.declares(node, name)) return true;
    }
    return false;
  }
}
