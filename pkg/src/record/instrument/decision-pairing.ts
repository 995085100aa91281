// Pairs the decisions of compiled code with the original's. Within a statement, those of one shape keep their order.
import type { Node } from "@babel/types";
import { endOf, startOf, unwrapped } from "../../syntax/nodes.ts";
import { startPlace } from "../../syntax/places.ts";
import { spelling } from "../../syntax/spelling.ts";
import type { Decision } from "./decisions.ts";
import { type Home, homeAt, type Outline } from "./outline.ts";

export interface PairedDecision {
  compiled: Decision;
  /** Whether its subject is truthy when the original's is not. */
  inverted: boolean;
}

/** A condition without its negations, and without the counters that Istanbul puts before it. */
function bare(wrapped: Node, negated = false): { node: Node; negated: boolean } {
  const node = unwrapped(wrapped);
  if (node.type === "UnaryExpression" && node.operator === "!") return bare(node.argument, !negated);
  const last = node.type === "SequenceExpression" ? node.expressions.at(-1) : undefined;
  return last ? bare(last, negated) : { node, negated };
}

/** The comparison that a condition ends with, such as `=== undefined`. Compilers add many, and keep the author's. */
function comparisonIn(condition: Node): string {
  const { node } = bare(condition);
  if (node.type === "LogicalExpression") return comparisonIn(node.right).replace(/^[^.]/, "...$&");
  if (node.type !== "BinaryExpression" || !/^([!=]=|[<>]=?$)/.test(node.operator)) return "";
  const { right } = node;
  const isUndefined =
    right.type === "UnaryExpression" ? right.operator === "void" : spelling(right) === "undefined";
  return node.operator + (isUndefined ? " undefined" : right.type === "NullLiteral" ? " null" : "");
}

function shapeOf({ form, subject, arms }: Decision): string {
  if (form === "??" || form === "?." || form === "null check") return "nullish";
  if (form === "switch") return `switch of ${arms.length}`;
  return form === "default" || form === "lookup" ? form : `${form} ${comparisonIn(subject.node)}`;
}

/** What compilers make of a default value: TypeScript's form, then Babel's. */
const LOWERED_DEFAULT = /^(if|\?:) (=== undefined|\.\.\.!== undefined)$/;

/** Where a decision comes among those of its statement as the code runs. */
const turnOf = ({ form, subject }: Decision): number => (form === "default" ? startOf : endOf)(subject.node);

function groupsOf(
  decisions: Decision[],
  homeOf: (decision: Decision) => Home | undefined,
): Map<string, Decision[]> {
  const groups = new Map<string, Decision[]>();
  for (const decision of decisions.toSorted((a, b) => turnOf(a) - turnOf(b))) {
    const home = homeOf(decision);
    if (!home) continue;
    const key = `${home.statement?.index} ${home.function?.index}\n${shapeOf(decision)}`;
    if (!groups.get(key)?.push(decision)) groups.set(key, [decision]);
  }
  return groups;
}

function isInverted(original: Decision, compiled: Decision): boolean {
  if (original.form === "default") return shapeOf(compiled).endsWith("=== undefined");
  const isCondition = original.form === "if" || original.form === "?:";
  return isCondition && bare(original.subject.node).negated !== bare(compiled.subject.node).negated;
}

/** `homeOf` says where in the original a compiled decision comes from. */
export function pairDecisions(
  original: Outline,
  compiled: Decision[],
  homeOf: (decision: Decision) => Home | undefined,
): Map<Decision, PairedDecision> {
  const wanted = groupsOf(original.decisions, ({ subject }) => homeAt(original, startPlace(subject.node)));
  const found = groupsOf(compiled, homeOf);
  for (const [key, candidates] of [...found]) {
    const [home, shape = ""] = key.split("\n");
    if (!LOWERED_DEFAULT.test(shape)) continue;
    const added = candidates.splice(0, candidates.length - (wanted.get(key)?.length ?? 0));
    const defaults = [...(found.get(`${home}\ndefault`) ?? []), ...added];
    found.set(
      `${home}\ndefault`,
      defaults.sort((a, b) => turnOf(a) - turnOf(b)),
    );
  }

  const pairs = new Map<Decision, PairedDecision>();
  for (const [key, originals] of wanted) {
    const candidates = found.get(key) ?? [];
    // If a compiler has dropped some, there is no telling which.
    if (candidates.length < originals.length) continue;
    originals.forEach((decision, index) => {
      const candidate = candidates[index] as Decision;
      pairs.set(decision, { compiled: candidate, inverted: isInverted(decision, candidate) });
    });
  }
  return pairs;
}
