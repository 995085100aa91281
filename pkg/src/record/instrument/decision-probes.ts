// The probes that count the arms of branches, and note the keys of lookups.
import type { AssignmentExpression, AssignmentPattern, Node, SwitchStatement } from "@babel/types";
import { endOf, isForEach, isFunction, oneOf, startOf, unwrapped } from "../../syntax/nodes.ts";
import type { Path } from "../../syntax/walk.ts";
import { type AddWrap, around, atStartOf, inside } from "../../syntax/wrap.ts";
import type { PairedDecision } from "./decision-pairing.ts";
import { alwaysRunsIn, nextLink, quoterOf, wholeChain } from "./quoting.ts";
import { beforeValue, statementProbe } from "./statement-probes.ts";

export interface DecisionProbe extends PairedDecision {
  /** The counter of its first arm, or of the lookup. */
  slot: number;
  /** The expression for the file's `FileProbes`. */
  probes: string;
  add: AddWrap;
}

/**
 * Passes the subject through a probe, given as a call that lacks its last argument. If an error could quote the
 * subject, a plain variable is read a second time, before the code that would be quoted.
 */
function observe({ compiled: { subject }, probes, add }: DecisionProbe, call: string): boolean {
  const { node } = subject;
  const quoter = quoterOf(subject);
  if (!quoter) {
    const isList = node.type === "SequenceExpression";
    add(node, isList ? around(node, `${call}(`, "))") : around(node, call, ")"));
    return true;
  }
  const variable = unwrapped(node);
  if (variable.type !== "Identifier" || !alwaysRunsIn(quoter, subject)) return false;
  const probe = `${call}${variable.name})`;
  const outer = quoter.node;
  if (outer.type === "ForOfStatement" || outer.type === "VariableDeclarator") {
    const statement = outer.type === "ForOfStatement" ? quoter : { node: outer.init as Node, parent: quoter };
    const wrap = statementProbe(statement, probe);
    if (wrap) add(...wrap);
    return !!wrap;
  }
  const whole = outer.type === "SpreadElement" ? undefined : wholeChain(quoter)?.node;
  if (whole) add(whole, around(whole, `${probes}.second(${probe},`, ")"));
  return !!whole;
}

/** These would take in a `?:` that was written after them. */
const bindsLoosely = oneOf(
  "AssignmentExpression",
  "ConditionalExpression",
  "SequenceExpression",
  "YieldExpression",
  "ArrowFunctionExpression",
  "TSAsExpression",
  "TSSatisfiesExpression",
  "TSNonNullExpression",
  "TSInstantiationExpression",
);

/** The probe follows the condition where it can, so that the condition's columns stay true. */
function probeIf(probe: DecisionProbe, yes: number, no: number): boolean {
  const { compiled, probes, add } = probe;
  const { node } = compiled.subject;
  if (bindsLoosely(node)) return observe(probe, `${probes}.truthy(${yes},${no},`);
  add(node, around(node, "", `?!${probes}.count(${yes}):${probes}.count(${no})`));
  return true;
}

function probeSwitch(node: SwitchStatement, { slot, probes, add }: DecisionProbe): boolean {
  const fallThrough = `;${probes}.fellThrough=true;`;
  node.cases.forEach((clause, index) => {
    const from = clause.consequent[0] ? startOf(clause.consequent[0]) : endOf(clause);
    const isLast = index === node.cases.length - 1;
    const before = `${probes}.matched(${slot + index});`;
    add(clause, { from, before, to: endOf(clause), after: isLast ? "" : fallThrough });
  });
  if (node.cases.every(({ test }) => test)) {
    const end = endOf(node) - 1;
    const noCase = `${node.cases.length > 0 ? ";break;" : ""}default:${probes}.count(${slot + node.cases.length})`;
    add(node, { from: end, before: "", to: end, after: noCase });
  }
  return true;
}

const isPartOfPattern = oneOf(
  "ObjectPattern",
  "ArrayPattern",
  "AssignmentPattern",
  "ObjectProperty",
  "RestElement",
  "TSParameterProperty",
);

/** Runs a probe once the pattern around a path has been unpacked. */
function afterPattern(path: Path, call: string, add: AddWrap): boolean {
  let holder = path.parent;
  while (holder && isPartOfPattern(holder.node)) holder = holder.parent;
  const loop = holder?.node.type === "VariableDeclarator" ? holder.parent?.parent?.node : holder?.node;
  const node = holder?.node;
  if (!holder || !node) return false;
  if (isForEach(loop) && startOf(path.node) < endOf(loop.left)) {
    add(loop.body, atStartOf(loop.body, `${call}0);`));
  } else if (node.type === "VariableDeclarator") {
    add(node, around(node, "", `,{}=${call}0)`));
  } else if (node.type === "CatchClause" || isFunction(node)) {
    const { body } = node;
    add(body, body.type === "BlockStatement" ? inside(body, `${call}0);`) : around(body, `(${call}0),`, ")"));
  } else if (node.type === "AssignmentExpression" && !quoterOf(holder)) {
    add(node, around(node, call, ")"));
  } else {
    return false;
  }
  return true;
}

/** For a default value or a logical assignment, whose left side can't be read. */
function probeRightSide(
  node: AssignmentPattern | AssignmentExpression,
  { compiled: { path }, probes, add }: DecisionProbe,
  taken: number,
  opposite: number,
): boolean {
  const unless = `${probes}.unless(${taken},${opposite},`;
  if (node.type === "AssignmentPattern" ? !afterPattern(path, unless, add) : quoterOf(path)) return false;
  if (node.type === "AssignmentExpression") add(node, around(node, unless, ")"));
  const count = `${probes}.taken(${taken})`;
  const { left, right } = node;
  add(right, left.type === "Identifier" ? beforeValue(right, left, count) : around(right, `(${count},`, ")"));
  return true;
}

/** In `a.b?.c()`, the arguments of the call are the only place for a probe. */
function probeOptionalCall({ compiled: { path }, slot, probes, add }: DecisionProbe): boolean {
  let link: Path | undefined = path;
  while (link?.node.type === "OptionalMemberExpression") {
    link = nextLink(link);
    if (link && "optional" in link.node && link.node.optional) return false;
  }
  const whole = wholeChain(path);
  if (link?.node.type !== "OptionalCallExpression" || !whole || quoterOf(whole)) return false;
  add(whole.node, around(whole.node, `${probes}.unless(${slot},${slot + 1},`, ")"));
  const [call, [first]] = [link.node, link.node.arguments];
  const count = `${probes}.taken(${slot})`;
  if (!first) add(call, { from: endOf(call) - 1, before: "", to: endOf(call) - 1, after: `...${count}` });
  else if (first.type === "SpreadElement") add(first, around(first, `...${count},`));
  else add(first, around(first, `(${count},`, ")"));
  return true;
}

/** Returns whether there was room for a probe. */
export function probeDecision(probe: DecisionProbe): boolean {
  const { compiled, inverted, slot, probes } = probe;
  const { node } = compiled.path;
  const [yes, no] = inverted ? [slot + 1, slot] : [slot, slot + 1];
  if (node.type === "SwitchStatement") return probeSwitch(node, probe);
  if (node.type === "AssignmentPattern" || node.type === "AssignmentExpression")
    return compiled.form === "&&"
      ? probeRightSide(node, probe, yes, no)
      : probeRightSide(node, probe, no, yes);
  switch (compiled.form) {
    case "if":
      return probeIf(probe, yes, no);
    case "lookup":
      return observe(probe, `${probes}.key(${slot},`);
    case "?.":
    case "??":
    case "null check":
      return (
        observe(probe, `${probes}.present(${yes},${no},`) ||
        (compiled.form === "?." && probeOptionalCall(probe))
      );
    default:
      return observe(probe, `${probes}.truthy(${yes},${no},`);
  }
}
