// Compiles many edits into one file, each behind a switch, so that trying the next one needs no reload.
import type { Node } from "@babel/types";
import { endOf, isFunction, startOf, unwrapped } from "../../syntax/nodes.ts";
import { parseSource } from "../../syntax/parse.ts";
import { childrenOf } from "../../syntax/walk.ts";
import { AGENT_GLOBAL } from "../../harness/protocol.ts";
import { type Range, wrapped, type Wrapper } from "../source-text.ts";
import type { Path, Proposal } from "./edit-kind.ts";

/** The expression or statement that a switch chooses a version of. */
export interface Site extends Range {
  isStatement: boolean;
}

/** Each edit has its own copy of its site, so a long one would swell the file. */
const LONGEST_COPY = 3000;

/** For each type of node, the children that are plain values: any other expression may stand in for them. */
const VALUES: Partial<Record<Node["type"], string[]>> = {
  ArrayExpression: ["elements"],
  ArrowFunctionExpression: ["body"],
  AssignmentExpression: ["right"],
  AssignmentPattern: ["right"],
  CallExpression: ["arguments"],
  ClassPrivateProperty: ["value"],
  ClassProperty: ["value"],
  ConditionalExpression: ["test", "consequent", "alternate"],
  DoWhileStatement: ["test"],
  ExportDefaultDeclaration: ["declaration"],
  ExpressionStatement: ["expression"],
  ForInStatement: ["right"],
  ForOfStatement: ["right"],
  ForStatement: ["init", "test", "update"],
  IfStatement: ["test"],
  JSXExpressionContainer: ["expression"],
  NewExpression: ["arguments"],
  ObjectProperty: ["value"],
  OptionalCallExpression: ["arguments"],
  ReturnStatement: ["argument"],
  SpreadElement: ["argument"],
  SwitchCase: ["test"],
  SwitchStatement: ["discriminant"],
  TemplateLiteral: ["expressions"],
  ThrowStatement: ["argument"],
  VariableDeclarator: ["init"],
  WhileStatement: ["test"],
};

function isValue({ node, parent }: Path): boolean {
  if (!parent || !/Expression$|Literal$|^Identifier$/.test(node.type)) return false;
  // A function takes its name from where it stands, and compilers look for `super()` where it stands.
  if (isFunction(unwrapped(node)) || ("callee" in node && node.callee.type === "Super")) return false;
  const outer = parent.node;
  if (outer.type === "ObjectProperty" && (outer.shorthand || parent.parent?.node.type === "ObjectPattern"))
    return false;
  return (VALUES[outer.type] ?? []).some((key) => [Reflect.get(outer, key)].flat().includes(node));
}

/** The smallest site that holds the edit. Operators around it are part of it, since an edit may alter how they bind. */
export function siteOf(path: Path | undefined, edit: Proposal): Site | undefined {
  if (!path) return undefined;
  const { node, parent } = path;
  const [start, end] = [startOf(node), endOf(node)];
  const isWhole = start === edit.start && end === edit.end;
  if (/Statement$|Declaration$/.test(node.type) || isFunction(node)) {
    return isWhole && /Statement$/.test(node.type) ? { start, end, isStatement: true } : undefined;
  }
  const holds = start <= edit.start && edit.end <= end && !(isWhole && edit.replacement === "");
  if (!holds || !isValue(path)) return siteOf(parent, edit);
  return end - start - (edit.end - edit.start) > LONGEST_COPY
    ? undefined
    : { start, end, isStatement: false };
}

/** Every turn of a loop is a step, so that an edit that makes one endless can be stopped. */
function stepCounters(node: Node): Wrapper[] {
  const inner = childrenOf(node).flatMap(stepCounters);
  if (!/^(For|ForIn|ForOf|While|DoWhile)Statement$/.test(node.type)) return inner;
  const { body } = node as Node & { body: Node };
  return [
    { start: startOf(body), end: endOf(body), before: `{${AGENT_GLOBAL}.step();`, after: "}" },
    ...inner,
  ];
}

function switchAround(site: Site, edits: (Proposal & { id: number })[], source: string): Wrapper {
  const choices = edits.map(({ id, start, end, replacement }) => {
    const version = source.slice(site.start, start) + replacement + source.slice(end, site.end);
    const on = `${AGENT_GLOBAL}.isOn(${id})`;
    return site.isStatement ? `if(${on}){${version}}else ` : `${on}?(${version}):`;
  });
  // In code without semicolons, a parenthesis at the start of a line would call the line above.
  return site.isStatement
    ? { ...site, before: `{${choices.join("")}{`, after: "}}" }
    : { ...site, before: ` ${AGENT_GLOBAL}.pass(${choices.join("")}(`, after: "))" };
}

/** While every switch is off, the result does what the source does. */
export function withSwitches(
  file: string,
  source: string,
  edits: (Proposal & { id: number; site?: Site })[],
): string {
  const bySite = new Map<string, { site: Site; edits: typeof edits }>();
  for (const edit of edits) {
    if (!edit.site) continue;
    const key = JSON.stringify(edit.site);
    bySite.set(key, { site: edit.site, edits: [...(bySite.get(key)?.edits ?? []), edit] });
  }
  const switches = [...bySite.values()]
    .sort((a, b) => Number(b.site.isStatement) - Number(a.site.isStatement))
    .map((group) => switchAround(group.site, group.edits, source));
  return wrapped(source, [...stepCounters(parseSource(file, source)), ...switches]);
}
