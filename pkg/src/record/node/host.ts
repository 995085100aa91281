// Node.js as a host for the runtime.
import { createHook, executionAsyncResource } from "node:async_hooks";
import { createRequire } from "node:module";
import { inspect } from "node:util";
import { mask } from "../../secrets/index.ts";
import type { CallbackFollower, Host, Journal } from "../runtime/host.ts";
import { whenAssigned } from "../runtime/intercept.ts";
import { now } from "./journal.ts";

function followCallbacks<T>(
  remember: () => T,
  restore: (remembered: T | undefined) => void,
): CallbackFollower {
  const remembered = new WeakMap<object, T>();
  return createHook({
    init: (_id, _type, _trigger, resource) => remembered.set(resource, remember()),
    before: () => restore(remembered.get(executionAsyncResource())),
  });
}

/** `node:assert` is loaded only now, since most processes run no recorded code. */
function watchAssertions(onMade: (error: unknown) => void): void {
  const { AssertionError } = createRequire(__filename)("node:assert") as typeof import("node:assert");
  whenAssigned(AssertionError.prototype, "generatedMessage", onMade);
}

export function nodeHost(journal: Journal, correctStack: Host["correctStack"]): Host {
  return { journal, now, inspect, mask, correctStack, followCallbacks, watchAssertions };
}
