// Names for functions, as a developer would say them: `Cart.total`, `Cart.total > reduce callback`.
import type { Node } from "@babel/types";
import { type FunctionNode, isFunction, unwrapped } from "../../syntax/nodes.ts";
import { dotted, keyName, spelling } from "../../syntax/spelling.ts";
import { holderOf, type Path } from "../../syntax/walk.ts";

const ownName = (node: Node): string | undefined => ("id" in node && node.id ? spelling(node.id) : undefined);

/** What a file exports with no name is known by the file's, or by its folder's if it is an index. */
function nameOfExport(path: Path): string | undefined {
  const holder = holderOf(path)?.node;
  const isAssigned = holder?.type === "AssignmentExpression" && spelling(holder.left) === "module.exports";
  if (holder?.type !== "ExportDefaultDeclaration" && !isAssigned) return undefined;
  let program = path;
  while (program.parent) program = program.parent;
  return /([^\\/]+?)([\\/]index)?(\.\w+)?$/.exec(program.file ?? "")?.[1];
}

/** The name of a method or property, with that of its class or object. */
function memberName({ node, parent }: Path): string | undefined {
  if (!("key" in node)) return undefined;
  const owner = parent?.node.type === "ClassBody" ? parent.parent : parent;
  const key = keyName(node.key, "computed" in node && node.computed);
  const className = owner && owner !== parent ? nameOfExport(owner) : undefined;
  const name = dotted(owner && (ownName(owner.node) ?? (boundName(owner) || className)), key);
  return "kind" in node && node.kind === "set" ? `${name} (setter)` : name;
}

/** The name under which a value is stored. */
function boundName(path: Path): string | undefined {
  const holder = holderOf(path);
  switch (holder?.node.type) {
    case "VariableDeclarator":
      return spelling(holder.node.id);
    case "AssignmentExpression":
    case "AssignmentPattern":
      return spelling(holder.node.left)
        ?.replace(/^(module\.)?exports(\.|$)/, "")
        .replace(/\.prototype\b/, "");
    case "ObjectProperty":
    case "ClassProperty":
    case "ClassPrivateProperty":
    case "ClassAccessorProperty":
      return memberName(holder);
    case "JSXExpressionContainer":
      return holder.parent?.node.type === "JSXAttribute" ? String(holder.parent.node.name.name) : undefined;
    default:
      return undefined;
  }
}

/** In `const A = define((self) => { self.run = … })`, the parameter says less than `A` does. */
function withDefiner(path: Path, member: string): string {
  let outer = path.parent;
  while (outer && !isFunction(outer.node)) outer = outer.parent;
  const call = outer && holderOf(outer);
  const parameters = outer && isFunction(outer.node) ? outer.node.params.map(spelling) : [];
  const isDefined = call?.node.type === "CallExpression" && parameters.includes(member.split(".")[0]);
  const definer = isDefined && boundName(call);
  return definer ? `${definer} > ${member}` : member;
}

/** The name that the code itself gives a function, if any. */
export function givenName(path: Path<FunctionNode>): string | undefined {
  if ("key" in path.node) return memberName(path);
  const bound = boundName(path) || undefined;
  return bound?.includes(".")
    ? withDefiner(path, bound)
    : (ownName(path.node) ?? bound ?? nameOfExport(path));
}

/** Methods whose first argument names the event or route that their callback is for. */
const TAKES_EVENT = /^(on|once|(add|prepend)\w*(Listener|Hook)|subscribe|get|post|put|patch|delete)$/;

function roleOf(path: Path): string {
  const holder = holderOf(path)?.node;
  switch (holder?.type) {
    case "CallExpression":
    case "OptionalCallExpression":
    case "NewExpression": {
      if (unwrapped(holder.callee) === path.node) return "immediately invoked function";
      const callee = spelling(holder.callee)?.split(".").at(-1);
      if (!callee) return "callback";
      const [first] = holder.arguments;
      const event = first?.type === "StringLiteral" && TAKES_EVENT.test(callee) ? ` "${first.value}"` : "";
      return `${callee}${event} callback`;
    }
    case "ReturnStatement":
    case "ArrowFunctionExpression":
      return "returned function";
    case "AssignmentExpression":
      return spelling(holder.left) ?? "inner function";
    default:
      return "inner function";
  }
}

/** Describes a function that has no name by its role within the nearest thing that has one. */
export function descriptiveName(path: Path<FunctionNode>, enclosing: string | undefined): string {
  let context = enclosing;
  for (let outer = path.parent; outer && !context; outer = outer.parent) context = boundName(outer);
  return context ? `${context} > ${roleOf(path)}` : roleOf(path);
}
