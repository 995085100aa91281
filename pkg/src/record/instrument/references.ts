// Finds where a source mentions its top-level values and those of other modules.
import type { Node, Program } from "@babel/types";
import { isFunction, isTransparent, oneOf, unwrapped } from "../../syntax/nodes.ts";
import { Scopes } from "../../syntax/scopes.ts";
import { keyOf, literalKey, spelling } from "../../syntax/spelling.ts";
import type { Path } from "../../syntax/walk.ts";
import { EXPORTS, IMPORTED, type Reference } from "../protocol.ts";
import { keyOfLookup } from "./decisions.ts";
import type { Outline } from "./outline.ts";

export interface Mention {
  /** The name, `this` or `require` that the reference starts with. */
  node: Node;
  reference: Reference;
  /** The whole of the reference, such as `TABLE.red`. */
  expression: Node;
  /** The lookup that goes on from there with a key that is known only as it runs. */
  lookup?: Node;
  /** What it may alter. */
  writes?: Reference;
}

/** An instance reaches what its prototype and class have, so these are all taken for one object. */
const SAME_OBJECT = new Set(["prototype", "constructor"]);
/** Calls that leave their receiver as it is, though their result is not used. */
const ONLY_READS = new Set(["forEach", "map", "some", "every"]);

/** Not a property's name, a label, a type, or the name in a declaration. */
function isValue({ node, parent }: Path): boolean {
  const outer = parent?.node;
  if (!outer || isTransparent(outer)) return true;
  if ("key" in outer && outer.key === node) return "computed" in outer && !!outer.computed;
  if ("property" in outer && outer.property === node) return "computed" in outer && outer.computed;
  if ("id" in outer && outer.id === node) return outer.type === "VariableDeclarator" && !!outer.init;
  return (
    !("label" in outer) &&
    !/^TS(?!EnumMember|ExportAssignment)|Specifier$|^PrivateName$|TypeAnnotation$/.test(outer.type)
  );
}

const isClassInitialiser = oneOf(
  "ClassProperty",
  "ClassPrivateProperty",
  "ClassAccessorProperty",
  "StaticBlock",
);

/** The top-level class or object that `this` stands for in one of its methods. */
function ownerOfThis(path: Path): string | undefined {
  let [statement, methods] = [path, 0];
  for (; statement.parent?.parent; statement = statement.parent) {
    const { node } = statement;
    if (isFunction(node) ? node.type !== "ArrowFunctionExpression" : isClassInitialiser(node)) methods++;
  }
  const node = ("declaration" in statement.node && statement.node.declaration) || statement.node;
  if (methods > 1) return undefined;
  if (node.type === "ExpressionStatement" && node.expression.type === "AssignmentExpression")
    return spelling(node.expression.left)
      ?.replace(/^(module\.)?exports\b.*/, EXPORTS)
      .replace(/(?<!^module)\..*/, "");
  const declared = node.type === "VariableDeclaration" ? node.declarations[0] : node;
  return declared && "id" in declared && declared.id ? spelling(declared.id) : undefined;
}

/** The root of the reference that starts at a name, and the code that stands for that root. */
function rootAt(path: Path, program: Program, scopes: Scopes): [string, Path] | undefined {
  const { node, parent } = path;
  if (node.type !== "Identifier") {
    const owner = ownerOfThis(path);
    return owner ? [owner, path] : undefined;
  }
  const { name } = node;
  const isSpecial = name === "require" || name === "module" || name === "exports";
  if (!(isSpecial || scopes.declares(program, name)) || !isValue(path) || scopes.isLocal(path, name))
    return undefined;
  if (!isSpecial || !parent) return [name, path];
  const outer = parent.node;
  if (name === "exports") return [EXPORTS, path];
  if (name === "module") return spelling(outer) === EXPORTS ? [EXPORTS, parent] : undefined;
  const [specifier] = outer.type === "CallExpression" ? outer.arguments : [];
  return specifier?.type === "StringLiteral" ? [IMPORTED + specifier.value, parent] : undefined;
}

const isMemberOf = (object: Node, node: Node): node is Node & { property: Node; computed: boolean } =>
  "object" in node && "property" in node && node.object === object;

/** Follows `.name`, `["name"]` and `.get("name")` outwards from a root. */
function follow(root: string, start: Path): { reference: Reference; end: Path; lookup?: Node } {
  const reference: Reference = [root];
  let end = start;
  for (let outer = end.parent; outer; outer = end.parent) {
    const { node } = outer;
    if (isMemberOf(end.node, node)) {
      const call =
        outer.parent && "callee" in outer.parent.node && outer.parent.node.callee === node
          ? outer.parent
          : outer;
      const step = keyOfLookup(call.node) ? call : outer;
      const looked = keyOfLookup(step.node);
      const key = looked ? literalKey(looked) : spelling(node.property);
      if (key === undefined) return { reference, end, lookup: step.node };
      if (!SAME_OBJECT.has(key)) reference.push(key);
      end = step;
    } else if (isTransparent(node)) end = outer;
    else break;
  }
  return { reference, end };
}

const mayDropResult = oneOf("ExpressionStatement", "ArrowFunctionExpression");

function mayAlter({ node, parent }: Path, reference: Reference): boolean {
  const outer = parent?.node;
  if (!parent || !outer) return false;
  if (isMemberOf(node, outer) || isTransparent(outer)) return mayAlter(parent, reference);
  switch (outer.type) {
    case "AssignmentExpression":
      return outer.left === node;
    case "VariableDeclarator":
      return outer.id === node;
    case "UpdateExpression":
      return true;
    case "UnaryExpression":
      return outer.operator === "delete";
    case "CallExpression":
      // A call whose result is not used is made for its effect, most likely on its receiver or first argument.
      if (!mayDropResult(parent.parent?.node)) return false;
      if (outer.callee === node) return "object" in node && !ONLY_READS.has(reference.at(-1) ?? "");
      return outer.arguments[0] === node && /^(Object|Reflect)\./.test(spelling(outer.callee) ?? "");
    default:
      return false;
  }
}

/** The properties that `const { a, b } = value` takes, if it takes no others. */
function unpackedKeys({ node, parent }: Path): string[] | undefined {
  const outer = parent?.node;
  if (outer?.type !== "VariableDeclarator" || outer.init !== node || outer.id.type !== "ObjectPattern")
    return undefined;
  const keys = outer.id.properties.map((part) =>
    "key" in part ? keyOf(part.key, part.computed) : undefined,
  );
  return keys.every((key) => key !== undefined) ? keys : undefined;
}

export class References {
  /** In reading order. */
  readonly mentions: Mention[] = [];
  readonly #byExpression = new Map<Node, Reference>();

  constructor({ program, names }: Outline) {
    const scopes = new Scopes();
    for (const path of names) {
      const root = rootAt(path, program, scopes);
      if (!root) continue;
      const { reference, end, lookup } = follow(...root);
      const writes = mayAlter(end, reference) ? reference : undefined;
      const mention = { node: path.node, reference, expression: end.node, lookup, writes };
      this.#byExpression.set(unwrapped(end.node), reference);
      const parts = unpackedKeys(end)?.map((key): Mention => ({
        ...mention,
        reference: [...reference, key],
      }));
      this.mentions.push(...(parts ?? [mention]));
    }
  }

  /** The reference that an expression is, if it is nothing more. */
  of(expression: Node): Reference | undefined {
    return this.#byExpression.get(unwrapped(expression));
  }
}
