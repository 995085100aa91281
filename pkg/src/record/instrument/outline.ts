// Lists a program's functions and statements. What counts as a statement follows Istanbul.
import type { Node, Program } from "@babel/types";
import type { SourceOutline, Span } from "../protocol.ts";
import { descriptiveName, givenName, type Path, spelling } from "./names.ts";
import {
  childrenOf,
  columnOf,
  endPlace,
  type FunctionNode,
  isFunction,
  lineOf,
  type Place,
  startPlace,
  unwrapped,
} from "./syntax.ts";

export interface Site<Kind extends Node = Node> {
  path: Path<Kind>;
  /** Its position in its own list. */
  index: number;
  owner?: FunctionSite;
  /** Where the construct that introduces it starts, such as `export` or `const x =`. */
  lead: Place;
}

export interface FunctionSite extends Site<FunctionNode> {
  name: string;
  /** The nearest name that the code gives, its own or that of a function around it. */
  context?: string;
}

/** Both lists are in reading order, outer before inner. */
export interface Outline {
  program: Program;
  functions: FunctionSite[];
  statements: Site[];
  /** Whether Istanbul has already instrumented the program. */
  hasCoverageCounters: boolean;
}

const STATEMENT =
  /^(Expression|Break|Continue|Debugger|Return|Throw|Try|If|For|ForIn|ForOf|While|DoWhile|Switch|With|Labeled)Statement$/;

/** Whether a node is the expression that a variable, a class field or a bodiless arrow evaluates. */
function isCountedValue({ node, parent }: Path): boolean {
  switch (parent?.node.type) {
    case "VariableDeclarator":
      return parent.node.init === node;
    case "ClassProperty":
    case "ClassPrivateProperty":
      return parent.node.value === node;
    case "ArrowFunctionExpression":
      return parent.node.body === node && node.type !== "BlockStatement";
    default:
      return false;
  }
}

function isIstanbulCode(node: Node): boolean {
  const root = (inner: Node): Node => {
    if (inner.type === "ExpressionStatement") return root(inner.expression);
    if (inner.type === "UpdateExpression") return root(inner.argument);
    if (inner.type === "MemberExpression") return root(inner.object);
    return inner.type === "CallExpression" ? inner.callee : inner;
  };
  const head =
    node.type === "FunctionDeclaration" ? node.id : node.type === "ExpressionStatement" && root(node);
  return !!head && /^cov_[a-z\d]{6,}$/.test(spelling(head) ?? "");
}

function leadOf({ node, parent }: Path): Place {
  if (!parent) return startPlace(node);
  const outer = parent.node;
  const introduces =
    /^(VariableDeclarator|Class(Private)?Property|Export(Named|Default)Declaration)$/.test(outer.type) ||
    (outer.type === "VariableDeclaration" && outer.declarations[0] === node);
  return introduces ? leadOf(parent) : startPlace(node);
}

export function outlineOf(program: Program): Outline {
  const outline: Outline = { program, functions: [], statements: [], hasCoverageCounters: false };
  const { functions, statements } = outline;
  const visit = (path: Path, outer?: FunctionSite): void => {
    const { node } = path;
    if (isIstanbulCode(node)) {
      outline.hasCoverageCounters = true;
      return;
    }
    if ("declare" in node && node.declare) return;
    if (STATEMENT.test(node.type) || isCountedValue(path)) {
      statements.push({ path, index: statements.length, owner: outer, lead: leadOf(path) });
    }
    let owner = outer;
    if (isFunction(node)) {
      const own = { node, parent: path.parent };
      const given = givenName(own);
      const name = given ?? descriptiveName(own, outer?.context);
      const context = given ?? outer?.context;
      owner = { path: own, index: functions.length, owner: outer, lead: leadOf(path), name, context };
      functions.push(owner);
    }
    childrenOf(node).forEach((child, index, all) => {
      visit({ node: child, parent: path, previous: all[index - 1] }, owner);
    });
  };
  visit({ node: program });
  return outline;
}

function spanOf({ path, owner }: Site): Span {
  const node = unwrapped(path.node);
  const [start, end] = [startPlace(node), endPlace(node)];
  return {
    line: lineOf(start),
    column: columnOf(start),
    endLine: lineOf(end),
    endColumn: columnOf(end),
    parent: owner?.index,
  };
}

/** The outline without its syntax tree, as the run file needs it. */
export function describeSource(path: string, text: string, outline: Outline): SourceOutline {
  return {
    path,
    text,
    functions: outline.functions.map((site) => ({ name: site.name, ...spanOf(site) })),
    statements: outline.statements.map(spanOf),
  };
}
