// Rewrites functions so that they report their arguments, results and throws.
import type { Node } from "@babel/types";
import { endOf, type FunctionNode, isFunction, startOf } from "../syntax/nodes.ts";
import { parseSource } from "../syntax/parse.ts";
import { childrenOf } from "../syntax/walk.ts";
import { textOf } from "./edits/edit-kind.ts";
import { boundNames } from "./edits/kinds/other-variable.ts";
import { AGENT_GLOBAL } from "../harness/protocol.ts";
import { wrapped, type Wrapper } from "./source-text.ts";

const LOG = `${AGENT_GLOBAL}.calls`;
const FRAME = "__faultlens_call__";

/** An arrow function has no `arguments`, so what it unpacked is packed up again. */
function argumentsOf(node: FunctionNode): string {
  if (node.type !== "ArrowFunctionExpression") return "arguments";
  const values = node.params.map((parameter) => {
    const pattern = parameter.type === "AssignmentPattern" ? parameter.left : parameter;
    const names = boundNames(pattern).join(",");
    if (pattern.type === "RestElement")
      return pattern.argument.type === "Identifier" ? `...${names}` : `[${names}]`;
    return pattern.type === "ObjectPattern"
      ? `{${names}}`
      : pattern.type === "ArrayPattern"
        ? `[${names}]`
        : names;
  });
  return `[${values.join(",")}]`;
}

const around = (node: Node, before: string, after: string): Wrapper => ({
  start: startOf(node),
  end: endOf(node),
  before,
  after,
});
const through = (node: Node, method: string): Wrapper => around(node, ` ${LOG}.${method}(${FRAME},(`, "))");

/** What a function does itself, not counting the functions within it. */
function exitsAndPauses(node: Node): Wrapper[] {
  if (isFunction(node) || /^Class(Private)?Property$|^StaticBlock$/.test(node.type)) return [];
  const inner = childrenOf(node).flatMap(exitsAndPauses);
  if (node.type === "ReturnStatement" && node.argument) return [through(node.argument, "returns"), ...inner];
  const pauses = node.type === "AwaitExpression" || node.type === "YieldExpression";
  return pauses && node.argument
    ? [through(node, "resume"), through(node.argument, "pause"), ...inner]
    : inner;
}

function wrappersOf(node: FunctionNode, id: number, source: string): Wrapper[] {
  const { body } = node;
  const isBlock = body.type === "BlockStatement";
  const directives = isBlock
    ? body.directives.map((directive) => `${textOf(directive, source)};`).join("")
    : "";
  const enter = `{${directives}const ${FRAME}=${LOG}.enter(${id},${argumentsOf(node)});try`;
  const leave = `catch(error){throw ${LOG}.throws(${FRAME},error)}finally{${LOG}.leave(${FRAME})}}`;
  const own = isBlock
    ? [around(body, enter, leave)]
    : [around(body, `${enter}{return`, `}${leave}`), through(body, "returns")];
  return [...own, ...exitsAndPauses(body)];
}

/** `idAt` gives the id of the function that starts at a line and column, if it is to be watched. */
export function withCallsWatched(
  file: string,
  source: string,
  idAt: (line: number, column: number) => number | undefined,
): string {
  const visit = (node: Node): Wrapper[] => {
    const inner = childrenOf(node).flatMap(visit);
    // TypeScript wants `super()` at the top level of its constructor.
    if (
      !isFunction(node) ||
      (node.type === "ClassMethod" &&
        node.kind === "constructor" &&
        /\bsuper\s*\(/.test(textOf(node, source)))
    )
      return inner;
    const id = idAt(node.loc?.start.line ?? 0, node.loc?.start.column ?? 0);
    return id === undefined ? inner : [...wrappersOf(node, id, source), ...inner];
  };
  return wrapped(source, visit(parseSource(file, source)));
}
