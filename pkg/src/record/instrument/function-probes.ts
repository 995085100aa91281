// The probes that count a function's calls and keep the shadow stack in step with it.
import type { Node } from "@babel/types";
import { endOf, type FunctionNode, isPause } from "../../syntax/nodes.ts";
import { boundNames } from "../../syntax/scopes.ts";
import { spelling } from "../../syntax/spelling.ts";
import { ownCode, type Path } from "../../syntax/walk.ts";
import { type AddWrap, around, inside } from "../../syntax/wrap.ts";
import { withLabels } from "./statement-probes.ts";
import { FRAME, PROBES } from "./variables.ts";

/** One function of the running code, and what it stands for. */
export interface FunctionProbe {
  path: Path<FunctionNode>;
  original: FunctionNode;
  slot: number;
  /** The expression for the file's `FileProbes` as the function starts. */
  probes: string;
  stepper?: FunctionNode;
}

/** Error messages call an optional chain "(intermediate value)", as they do an `await` or a `yield`. */
const RESUME = `${PROBES}?.resume(${FRAME}`;
const SUSPEND = `${PROBES}.suspend(${FRAME}`;

/** In a `try` block, declaring a function's name twice means something else. Nor can it see `await using` pause. */
function canWrapInTry({ body }: FunctionNode, code: Path[]): boolean {
  const declared = body.type === "BlockStatement" ? body.body : [];
  const names = declared.flatMap((node) =>
    node.type === "FunctionDeclaration" && node.id ? [spelling(node.id)] : [],
  );
  const namesakes = code.filter(
    ({ node }) => node.type === "FunctionDeclaration" && names.includes(node.id?.name),
  );
  if (namesakes.length > new Set(names).size) return false;
  return !code.some(({ node }) => {
    if (node.type !== "VariableDeclaration") return false;
    if (node.kind !== "var" || names.length === 0) return node.kind === "await using";
    return node.declarations.some(({ id }) => boundNames(id).some((name) => names.includes(name)));
  });
}

function wrapBody({ body }: FunctionNode, before: string, after: string, add: AddWrap): void {
  const block = body.type === "BlockStatement";
  add(body, block ? inside(body, before, after) : around(body, `{${before}return `, `${after}}`));
}

/** Takes the frame off the stack wherever the function pauses, and puts it back wherever it goes on. */
function probePause(path: Path, owner: FunctionNode, add: AddWrap): void {
  const { node } = path;
  const iterate = (async: boolean): string => `${PROBES}.iterate(${FRAME},${async},`;
  if (isPause(node)) {
    add(node, around(node, `${RESUME},`, ")"));
    const delegates = node.type === "YieldExpression" && node.delegate;
    const pause = delegates ? iterate(!!owner.async) : `${SUSPEND},`;
    if (node.argument) add(node.argument, around(node.argument, pause, ")"));
    else add(node, { from: endOf(node), before: ` ${SUSPEND})`, to: endOf(node), after: "" });
  } else if (node.type === "ReturnStatement" && node.argument && owner.async && owner.generator) {
    add(node.argument, around(node.argument, `${SUSPEND},(`, "))"));
  } else if (node.type === "ForOfStatement" && node.await) {
    const loop = withLabels(path).node;
    add(loop, around(loop, "try{", `}finally{${RESUME})}`));
    add(node.right, around(node.right, iterate(true), ")"));
    add(node.body, around(node.body, `{${RESUME});`, "}"));
  } else if (node.type === "TryStatement") {
    for (const block of [node.handler?.body, node.finalizer])
      if (block) add(block, inside(block, `${RESUME});`));
  }
}

export function countFunction({ path, slot, probes }: FunctionProbe, add: AddWrap): void {
  wrapBody(path.node, `${probes}.count(${slot});`, "", add);
}

export function traceFunction(
  { path, original, slot, probes, stepper }: FunctionProbe,
  stacks: boolean,
  add: AddWrap,
): void {
  const { node } = path;
  const code = ownCode(path);
  const superCalls = code.filter((p) => p.node.type === "CallExpression" && p.node.callee.type === "Super");
  const owningClass = path.parent?.parent?.node;
  const derived =
    "kind" in node && node.kind === "constructor" && !!(owningClass as { superClass?: Node }).superClass;
  const isArrow = [original, node].some(({ type }) => type === "ArrowFunctionExpression");
  const receiver = !stacks || isArrow || derived ? "void 0" : "this";

  if (!canWrapInTry(node, code)) {
    wrapBody(node, `${probes}.exit(${PROBES}.enter(${slot},${receiver}));`, "", add);
  } else if (stepper || node.async || node.generator) {
    const begin = `const ${FRAME}=${probes}.begin(${slot},${receiver},${!!original.async},${!!original.generator});`;
    wrapBody(
      node,
      `${begin}try{`,
      stepper ? `}finally{${SUSPEND})}` : `}finally{${PROBES}.end(${FRAME})}`,
      add,
    );
    if (stepper) wrapBody(stepper, `${RESUME});try{`, `}finally{${SUSPEND})}`, add);
    else for (const inner of code) probePause(inner, node, add);
  } else {
    // A derived constructor has no `this` until `super()` returns, so its receiver is noted then.
    const deferred = stacks && derived && superCalls.length > 0;
    const enter = `enter(${slot},${deferred ? PROBES : receiver})`;
    // Without stacks, the frame is 0 unless the call is the outermost, and only that one has anything to undo.
    const exit = `${stacks ? "" : `${FRAME}&&`}${PROBES}.exit(${FRAME})`;
    wrapBody(node, `const ${FRAME}=${probes}.${enter};try{`, `}finally{${exit}}`, add);
    for (const { node: call } of deferred ? superCalls : []) {
      add(call, around(call, `${PROBES}.constructed(${FRAME},${slot},`, ")"));
    }
  }
}
