/** Whether a test's error is the test's own doing. Most errors in test code are not: the code gave it a wrong value. */
import type { Node } from "@babel/types";
import type { Span, TestError } from "../../../generated/engine.js";
import { isTestCode, readError } from "../../node/rules.ts";
import { isCall, isFunction, isMember, isStatement } from "../../syntax/nodes.ts";
import { endPlace, place, startPlace } from "../../syntax/places.ts";
import { boundNames } from "../../syntax/scopes.ts";
import { childrenOf, type Path } from "../../syntax/walk.ts";
import type { Project } from "./project.ts";
import { rootOf } from "./test-values.ts";

const UNDECLARED = /is not defined$|before initialization$|^Assignment to constant/;
const NO_SUCH_METHOD = /is not a function|Invalid Chai property/;
const TEST_TOOLS = /^(expect|assert|jest|vi|sinon|mock|t)$/;

/** The innermost node around a frame. */
export function pathAt(path: Path, frame: Span): Path {
  const at = place(frame.line, frame.column);
  const node = childrenOf(path.node).find((child) => startPlace(child) <= at && at < endPlace(child));
  return node ? pathAt({ node, parent: path }, frame) : path;
}

export const outwards = (path: Path | undefined): Path[] => (path ? [path, ...outwards(path.parent)] : []);

/** What was being evaluated at a frame, which V8 puts at the name of a property or a callee. */
function operationAt(path: Path): Path {
  const parent = path.parent?.node;
  const isNamed = isMember(parent)
    ? parent.property === path.node
    : isCall(parent) && parent.callee === path.node;
  if (isNamed && path.parent) return isMember(parent) ? (calling(path.parent) ?? path.parent) : path.parent;
  if (path.node.type === "NewExpression" || isCall(path.node)) return path;
  return outwards(path).find(({ node }) => isStatement(node) || node.type === "VariableDeclarator") ?? path;
}

const calling = ({ node, parent }: Path): Path | undefined =>
  isCall(parent?.node) && parent.node.callee === node ? parent : undefined;

/** Whether only the test's own values decide that a place is reached. */
function isUnconditional(path: Path, isOwn: (node: Node) => boolean): boolean {
  return outwards(path).every(({ node, parent }) => {
    const earlier = parent ? childrenOf(parent.node).filter((it) => startPlace(it) < startPlace(node)) : [];
    const conditions = [node, ...earlier].flatMap((it) => (it.type === "IfStatement" ? it.test : []));
    const callee = isFunction(node) && isCall(parent?.node) ? [parent.node.callee] : [];
    const mayFollowCode = /^(Try|Switch|While|For\w*)Statement$|^(Logical|Conditional)Expression$/.test(
      node.type,
    );
    return !mayFollowCode && [...conditions, ...callee].every(isOwn);
  });
}

/** The frames in test code at the top of the stack, up to the first that other code called. */
function framesInTests(frames: Span[], testFile: string): { inTests: Span[]; isCalledByCode: boolean } {
  const own = frames.filter(({ file }) => !file.includes("node_modules/"));
  const end = own.findIndex(({ file }) => file !== testFile && !isTestCode(file));
  return { inTests: end < 0 ? own : own.slice(0, end), isCalledByCode: end >= 0 };
}

/** The place of the error, if no value from the code under test can have led to it. */
export function ownError(testFile: string, error: TestError, project: Project): Span | undefined {
  const { frames, isAssertion } = readError(error);
  const { inTests, isCalledByCode } = framesInTests(frames, testFile);
  const steps = inTests.flatMap((frame) => {
    const program = project.program(frame.file);
    if (!program) return [];
    return {
      operation: operationAt(pathAt({ node: program }, frame)),
      values: project.testValues(frame.file),
    };
  });
  const [[thrownAt], [first]] = [inTests, steps];
  if (!thrownAt || !first || steps.length < inTests.length) return undefined;

  const { node, parent } = first.operation;
  const lacksMethod = NO_SUCH_METHOD.test(error.message);
  if (lacksMethod && TEST_TOOLS.test(rootOf(node) ?? "")) return thrownAt;
  if (isAssertion || frames[0] !== thrownAt) return undefined;
  if (UNDECLARED.test(error.message)) return thrownAt;
  const isDeliberate =
    node.type === "ThrowStatement" || (/Error$/.test(rootOf(node) ?? "") && !isMember(node));
  const isThrown = node.type === "ThrowStatement" || parent?.node.type === "ThrowStatement";
  if (isDeliberate && (!isThrown || isCalledByCode)) return undefined;

  const isOwnStep = ({ operation, values }: (typeof steps)[0], index: number): boolean => {
    // A helper's parameters are its caller's arguments, which are looked at in the next step.
    const helper =
      index < steps.length - 1 &&
      outwards(operation)
        .map(({ node }) => node)
        .find(isFunction);
    const isOwn = (part: Node): boolean =>
      values.isOwn(part, new Set(helper ? helper.params.flatMap(boundNames) : []));
    const call = isCall(operation.node) ? operation.node : undefined;
    const isOfHelper = call && index > 0 && !isMember(call.callee);
    const inputs = isOfHelper
      ? call.arguments
      : call && index === 0 && lacksMethod
        ? [call.callee]
        : [operation.node];
    return inputs.every(isOwn) && (!isDeliberate || isUnconditional(operation, isOwn));
  };
  return steps.every(isOwnStep) ? thrownAt : undefined;
}
