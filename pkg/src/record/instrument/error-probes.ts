// The probes that see an error as the code handles it.
import { type FunctionNode, isCall, isMember } from "../../syntax/nodes.ts";
import { keyOf } from "../../syntax/spelling.ts";
import type { Path } from "../../syntax/walk.ts";
import { type AddWrap, around, inside } from "../../syntax/wrap.ts";
import { PROBES } from "./variables.ts";

const ERROR_NAME = /^_?(err|error)$/;

/** Notes what a `try` catches, so that the code which handles an error is also known to follow it. */
export function probeCatch({ node }: Path, probes: string, add: AddWrap): void {
  const handler = node.type === "TryStatement" ? node.handler : undefined;
  if (!handler || (handler.param && handler.param.type !== "Identifier")) return;
  const name = handler.param?.name ?? `${PROBES}e`;
  if (!handler.param) add(handler.body, around(handler.body, `(${name})`));
  add(handler.body, inside(handler.body, `${probes}.caught(${name});`));
}

function isCatchCallback({ node, parent }: Path): boolean {
  const call = parent?.node;
  if (!isCall(call) || call.arguments.length !== 1 || call.arguments[0] !== node) return false;
  return isMember(call.callee) && keyOf(call.callee.property, call.callee.computed) === "catch";
}

/** Notes what a promise's `catch` gets, and what a framework hands to a function such as `(error, request) => {}`. */
export function probeErrorHandler(path: Path<FunctionNode>, probes: string, add: AddWrap): void {
  const { node } = path;
  const [first] = node.params;
  if (!first && isCatchCallback(path)) add(node, around(node, `${probes}.catching(`, ")"));
  if (first?.type !== "Identifier" || !(ERROR_NAME.test(first.name) || isCatchCallback(path))) return;
  const { body } = node;
  const probe = `${PROBES}.handed(${first.name})`;
  add(body, body.type === "BlockStatement" ? inside(body, `${probe};`) : around(body, `(${probe},`, ")"));
}
