/** Sets the calls of a failing test beside those of a passing one, as one tree. */
import diffSequences from "diff-sequences";
import type { Call } from "../../../../pkg/generated/engine.js";

// The package is CommonJS, so its default export arrives wrapped.
const commonRuns = (diffSequences as { default?: typeof diffSequences }).default ?? diffSequences;

/** The same call in both tests, or a call that only one of them made. */
export interface Step {
  failing?: Call;
  passing?: Call;
  depth: number;
  parent?: Step;
  children: Step[];
  /** How many calls were made inside it, at any depth. */
  inside: number;
}

export interface Alignment {
  /** In the order in which the calls began. */
  steps: Step[];
  /** Where the tests go different ways, in order: a call that one lacks, or another outcome from the same input. */
  partings: Step[];
}

interface Node {
  call: Call;
  children: Node[];
}

type Pair = [failing?: Node, passing?: Node];

export function callOf({ failing, passing }: Step): Call {
  return (failing ?? passing) as Call;
}

export function align(failing: Call[], passing?: Call[]): Alignment {
  const alignment: Alignment = { steps: [], partings: [] };
  // Once the tests have passed different arguments, any later result may differ just because of those.
  let isSameInput = true;
  const visit = ([left, right]: Pair, parent?: Step): Step => {
    const step: Step = {
      failing: left?.call,
      passing: right?.call,
      depth: (parent?.depth ?? -1) + 1,
      parent,
      children: [],
      inside: 0,
    };
    const begun = alignment.steps.push(step);
    isSameInput &&= left && right ? sameArguments(left.call, right.call) : false;
    const partedBefore = alignment.partings.length;
    step.children = paired(left?.children ?? [], right?.children ?? []).map((pair) => visit(pair, step));
    step.inside = alignment.steps.length - begun;
    const isShared = !parent || (parent.failing && parent.passing);
    // Calls that part inside are bound to end differently, so only the innermost counts.
    if (passing && isShared && alignment.partings.length === partedBefore && parts(step, isSameInput))
      alignment.partings.push(step);
    return step;
  };
  for (const pair of paired(treeOf(failing), treeOf(passing ?? []))) visit(pair);
  return alignment;
}

function parts({ failing, passing }: Step, isSameInput: boolean): boolean {
  if (!failing || !passing) return true;
  if ((failing.threw == null) !== (passing.threw == null)) return true;
  return isSameInput && (failing.result !== passing.result || failing.threw !== passing.threw);
}

function sameArguments(a: Call, b: Call): boolean {
  return a.arguments.length === b.arguments.length && a.arguments.every((one, at) => one === b.arguments[at]);
}

function treeOf(calls: Call[]): Node[] {
  const [roots, open]: [Node[], Node[]] = [[], []];
  for (const call of calls) {
    while ((open.at(-1)?.call.depth ?? -1) >= call.depth) open.pop();
    const node = { call, children: [] };
    (open.at(-1)?.children ?? roots).push(node);
    open.push(node);
  }
  return roots;
}

const SAME_CALL = (a: Call, b: Call): boolean => a.function === b.function && sameArguments(a, b);
const SAME_FUNCTION = (a: Call, b: Call): boolean => a.function === b.function;

/** Pairs equal calls first, and then calls of one function between those, so a loop's extra turn is found. */
function paired(left: Node[], right: Node[], likenesses = [SAME_CALL, SAME_FUNCTION]): Pair[] {
  const [same, ...looser] = likenesses;
  if (!same) return [...left.map((node): Pair => [node]), ...right.map((node): Pair => [undefined, node])];
  const pairs: Pair[] = [];
  let [doneLeft, doneRight] = [0, 0];
  const found = (count: number, atLeft: number, atRight: number): void => {
    pairs.push(...paired(left.slice(doneLeft, atLeft), right.slice(doneRight, atRight), looser));
    for (let offset = 0; offset < count; offset++)
      pairs.push([left[atLeft + offset], right[atRight + offset]]);
    [doneLeft, doneRight] = [atLeft + count, atRight + count];
  };
  commonRuns(
    left.length,
    right.length,
    (a, b) => same((left[a] as Node).call, (right[b] as Node).call),
    found,
  );
  found(0, left.length, right.length);
  return pairs;
}
