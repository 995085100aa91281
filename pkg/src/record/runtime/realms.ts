// The global that instrumented code calls, in the main realm and in those that runners create.
import { RUNTIME_GLOBAL, withoutProbes } from "../probe-marks.ts";
import { watchErrors } from "./failures.ts";
import { FileProbes } from "./file-probes.ts";
import { intercept } from "./intercept.ts";
import type { Timeline } from "./timeline.ts";

/** Functions are turned into text to be compared, parsed or run elsewhere, where probes would break them. */
function hideProbes(functionPrototype: { toString(): string }): void {
  if (Object.isFrozen(functionPrototype)) return;
  intercept(functionPrototype, "toString", (proceed) => withoutProbes(proceed()));
}

/** Makes the recorder reachable from a global object. The property is not enumerable, so it is no leak. */
export function exposeProbes(realm: object, { ledger, loads }: Timeline, onFirstUse: () => void): void {
  const loaded = new Set<string>();
  let self: unknown;
  const probesOf = (key: string, size: number, sample: () => void, stacks: boolean): FileProbes => {
    if (loaded.size === 0) {
      const functionPrototype = Object.getPrototypeOf(sample) as {
        constructor: (code: string) => () => unknown;
      };
      hideProbes(functionPrototype);
      self = realm === globalThis ? realm : functionPrototype.constructor("return this")();
      watchErrors((self as typeof globalThis).Error, (error) => ledger.noteError(error));
      onFirstUse();
    }
    const reloaded = loaded.has(key);
    loaded.add(key);
    return new FileProbes({
      block: ledger.countersOf(key, size),
      ledger,
      loads,
      realm: self,
      reloaded,
      stacks,
    });
  };
  Object.defineProperty(realm, RUNTIME_GLOBAL, { value: probesOf, configurable: true, writable: true });
}
