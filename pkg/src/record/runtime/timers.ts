import { intercept } from "./intercept.ts";
import type { Timeline } from "./timeline.ts";

/** Remembers which test set each timer, since it may fire during another. */
export function followTimers(timeline: Timeline): void {
  for (const name of ["setTimeout", "setInterval"] as const) {
    intercept(globalThis, name, (proceed, [callback, ...rest]: unknown[]) => {
      const origin = timeline.ledger.current;
      if (typeof callback !== "function" || origin === timeline.ledger.idle) return proceed();
      return proceed(
        function (this: unknown, ...values: unknown[]): unknown {
          return timeline.runFor(origin, () => Reflect.apply(callback, this, values));
        },
        ...rest,
      );
    });
  }
}
