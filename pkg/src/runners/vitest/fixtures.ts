// A Vitest fixture whose scope is a file or a worker is set up in the first test that uses it, but counts for all.
import { intercept } from "../../record/runtime/intercept.ts";
import type { Recorder, Subject } from "../../record/runtime/recorder.ts";

type SetUp = (context: unknown, use: unknown) => unknown;

export interface Extensible {
  extend(...values: unknown[]): Extensible;
}

const isShared = (options: unknown): boolean =>
  /^(file|worker)$/.test(`${(options as { scope?: string })?.scope}`);

export class SharedFixtures {
  /** The latest set-up of each fixture, by name. */
  readonly #setUps = new Map<string, object>();
  readonly #watched = new WeakSet<object>();

  constructor(private readonly recorder: Recorder) {}

  watch(test: Extensible): Extensible {
    if (this.#watched.has(test)) return test;
    this.#watched.add(test);
    intercept(test, "extend", (proceed, values) => this.watch(proceed(...this.#announced(values))));
    return test;
  }

  /** Keys of the set-ups whose values are in a test's context. */
  usedBy(context: object | undefined): object[] {
    return [...this.#setUps].filter(([name]) => context && name in context).map(([, key]) => key);
  }

  /** `extend` takes an object of `[function, options]` pairs, or a name, options and a function. */
  #announced(values: unknown[]): unknown[] {
    const [first, options, last] = values;
    if (typeof first === "string")
      return isShared(options) && last ? [first, options, this.#hook(first, last)] : values;
    const fixtures = Object.entries(first ?? {}).map(([name, fixture]) =>
      Array.isArray(fixture) && isShared(fixture[1])
        ? [name, [this.#hook(name, fixture[0]), fixture[1]]]
        : [name, fixture],
    );
    return [Object.fromEntries(fixtures)];
  }

  #hook(name: string, setUp: unknown): unknown {
    if (typeof setUp !== "function") return setUp;
    const announced: SetUp = async (context, use) => {
      const hook: Subject = { key: {}, name: `"${name}" fixture`, suites: [] };
      const stop = (): void => this.recorder.stopHook(hook);
      this.#setUps.set(name, hook.key);
      this.recorder.startHook(hook, { setsUp: hook.key });
      const stopAndUse = typeof use === "function" && ((value: unknown): unknown => (stop(), use(value)));
      try {
        return await (setUp as SetUp)(context, stopAndUse || use);
      } finally {
        stop();
      }
    };
    // Vitest reads which other fixtures this one needs from its text.
    return Object.assign(announced, { toString: () => setUp.toString() });
  }
}
