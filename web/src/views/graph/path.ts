import type { CallEdge } from "../../../../pkg/generated/engine.js";

/**
 * One chain of calls that ends at a suspect: the shortest from a suspect that no other calls. Where recursion leaves
 * none such, it goes back as far as it can without coming round again.
 */
export function pathTo(calls: CallEdge[], suspect: number): CallEdge[] {
  const paths = new Map<number, CallEdge[]>([[suspect, []]]);
  const comesRound = (path: CallEdge[], to: number): boolean =>
    path.some((step) => calls.some(({ caller, callee }) => caller === step.callee && callee === to));
  // A map's iterator also visits what is added on the way.
  for (const [callee, path] of paths) {
    const incoming = calls.filter((call) => call.callee === callee);
    if (incoming.length === 0) return path;
    for (const call of incoming)
      if (!paths.has(call.caller) && !comesRound(path, call.caller)) paths.set(call.caller, [call, ...path]);
  }
  return [...paths.values()].at(-1) ?? [];
}
