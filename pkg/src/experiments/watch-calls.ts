// Rewrites functions so that they report their arguments, results and throws.
import type { Node } from "@babel/types";
import { AGENT_GLOBAL } from "../harness/protocol.ts";
import { type FunctionNode, isFunction, isPause } from "../syntax/nodes.ts";
import { parseSource } from "../syntax/parse.ts";
import { boundNames } from "../syntax/scopes.ts";
import { childrenOf, ownCode, type Path, pathsIn } from "../syntax/walk.ts";
import { textOf } from "./edits/edit-kind.ts";
import { literal, propertiesIn } from "./reads.ts";
import { wrapped, type Wrapper } from "./source-text.ts";
import { around, functionAround, stepWrappers } from "./watch-steps.ts";

const LOG = `${AGENT_GLOBAL}.calls`;
const FRAME = "__faultlens_call__";
const GIVEN = "__faultlens_given__";

const through = (node: Node, method: string): Wrapper => around(node, ` ${LOG}.${method}(${FRAME},(`, "))");
const [RESUME, PAUSE] = [`${LOG}.resume(${FRAME});`, `${LOG}.pause(${FRAME});`];
const resuming = (block: Node): Wrapper => around(block, `{${RESUME}`, "}");

/** An arrow function has no `arguments`. If it unpacks them or has defaults, another one goes around it to see them. */
function argumentsOf(node: FunctionNode): { code: string; outer: Wrapper[] } {
  if (node.type !== "ArrowFunctionExpression") return { code: "arguments", outer: [] };
  const { params } = node;
  if (params.every(({ type }) => type === "Identifier"))
    return { code: `[${params.flatMap(boundNames).join()}]`, outer: [] };
  // Callers may look at its `length`.
  const optional = params.findIndex(({ type }) => type === "AssignmentPattern" || type === "RestElement");
  const counted = params.slice(0, optional < 0 ? undefined : optional).map((_, at) => `${GIVEN}${at}`);
  const list = [...counted, `...${GIVEN}`].join();
  return { code: GIVEN, outer: [around(node, `(${list})=>((${GIVEN})=>(`, `)(...${GIVEN}))([${list}])`)] };
}

/** Where a function returns, stops and goes on, not counting the functions within it. */
function exitsAndPauses(node: Node, owner: FunctionNode, parent?: Node): Wrapper[] {
  if (isFunction(node) || /^Class(Private)?Property$|^StaticBlock$/.test(node.type)) return [];
  const inner = childrenOf(node).flatMap((child) => exitsAndPauses(child, owner, node));
  if (node.type === "ReturnStatement" && node.argument && !owner.generator)
    return [through(node.argument, "returns"), ...inner];
  if (isPause(node)) {
    const method = node.type === "AwaitExpression" ? "pause" : node.delegate ? "delegates" : "yields";
    const stop = node.argument
      ? through(node.argument, method)
      : around(node, "", ` ${LOG}.yields(${FRAME})`);
    return [through(node, "resume"), stop, ...inner];
  }
  // What it waits for may throw.
  if (node.type === "TryStatement" && (owner.async || owner.generator))
    return [
      ...[node.handler?.body, node.finalizer].flatMap((block) => (block ? resuming(block) : [])),
      ...inner,
    ];
  if (node.type !== "ForOfStatement" || !node.await) return inner;
  const loop = around(parent?.type === "LabeledStatement" ? parent : node, "try{", `}finally{${RESUME}}`);
  return [
    loop,
    through(node.right, "iterates"),
    around(node.body, `{${RESUME}try{`, `}finally{${PAUSE}}}`),
    ...inner,
  ];
}

function wrappersOf(node: FunctionNode, id: number, source: string): Wrapper[] {
  const { body, params, generator } = node;
  const isBlock = body.type === "BlockStatement";
  const directives = isBlock
    ? body.directives.map((directive) => `${textOf(directive, source)};`).join("")
    : "";
  const { code, outer } = argumentsOf(node);
  const names = literal(params.map((parameter) => boundNames(parameter)[0] ?? ""));
  const enter = `{${directives}const ${FRAME}=${LOG}.enter(${id},${code},${names},${propertiesIn(node)},${!!generator});try`;
  const leave = `catch(error){throw ${LOG}.throws(${FRAME},error)}finally{${LOG}.leave(${FRAME})}}`;
  const own = isBlock
    ? [around(body, enter, leave)]
    : [around(body, `${enter}{return`, `}${leave}`), through(body, "returns")];
  return [...outer, ...own, ...exitsAndPauses(body, node)];
}

/** Each gives the id of what starts at a node, if that is to be watched. */
export interface Watched {
  functionAt(node: Node): number | undefined;
  statementAt(node: Node): number | undefined;
  /** The functions with code on these lines report their steps too. */
  lines: number[];
}

export function withCallsWatched(file: string, source: string, watched: Watched): string {
  const paths = pathsIn({ node: parseSource(file, source) });
  const calls = paths.flatMap(({ node }) => {
    // TypeScript wants `super()` at the top level of its constructor.
    const callsSuper =
      node.type === "ClassMethod" && node.kind === "constructor" && /\bsuper\s*\(/.test(textOf(node, source));
    const id = isFunction(node) && !callsSuper ? watched.functionAt(node) : undefined;
    return id === undefined ? [] : wrappersOf(node as FunctionNode, id, source);
  });
  const onLines = paths.filter(({ node }) => watched.lines.includes(node.loc?.start.line ?? 0));
  const stepped = new Set(onLines.flatMap((path) => functionAround(path) ?? []));
  const steps = [...stepped].flatMap((owner) =>
    stepWrappers(ownCode(owner as Path<FunctionNode>), source, watched.statementAt),
  );
  // A statement with no semicolon has the range of its expression, and its probe must come first.
  const isStatement = ({ before }: Wrapper): boolean => before.endsWith(";");
  return wrapped(source, [...steps.filter(isStatement), ...calls, ...steps.filter((it) => !isStatement(it))]);
}
