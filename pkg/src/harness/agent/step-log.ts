// Keeps what watched lines read and gave, and what the expressions of `print` came to.
import type { Step } from "../../../generated/engine.js";
import { MOST_STEPS, type StepBatch, thinnedSteps } from "../thinning.ts";
import { LONGEST_ANSWER, preview } from "./preview.ts";
import { descriptorOf } from "./properties.ts";

/** Thinning takes time, so it waits until this many steps have piled up. */
const THIN_AT = 8 * MOST_STEPS;
/** A busy loop must not use up the budget of the experiments, so its further steps are only counted. */
const MOST_WATCHED_TURNS = 1000;

/** `a.b[i]` is `[["a", "a.b", "a.b[i]"], () => [a, "b", i]]`. */
type Chain = [names: string[], parts: () => unknown[]];
type Read = Step["read"][number];

const lastWord = (code: string): string | undefined => /([\w$-]+)\W*$/.exec(code)?.[1];

/** Stops at what is missing, and at a getter, which the line alone may run. */
function followed([names, parts]: Chain, first: string[], longest?: number): Read[] {
  try {
    const [root, ...keys] = parts();
    let [value, name = ""] = [root, names[0]];
    for (const [at, key] of keys.entries()) {
      if (value === null || value === undefined || Object(key) === key) break;
      const found = descriptorOf(value, key as PropertyKey);
      if (found?.get) break;
      [value, name] = [found?.value, names[at + 1] ?? ""];
    }
    // The `Object` of `Object.keys(a)` says nothing.
    return typeof value === "function" && /^[A-Z]\w*$/.test(name)
      ? []
      : [[name, preview(value, { name: lastWord(name), first, longest })]];
  } catch {
    // A variable that is not declared, or not yet.
    return [];
  }
}

function answered(code: string, evaluate: () => unknown, first: string[]): Read {
  try {
    return [code, preview(evaluate(), { name: lastWord(code), first, longest: LONGEST_ANSWER })];
  } catch (error) {
    return [code, `threw ${preview(error, { longest: LONGEST_ANSWER })}`];
  }
}

export class StepLog {
  #steps: Step[] = [];
  #counts = new Map<number, number>();
  /** An expression may call the very function that it stands in. */
  #isReading = false;

  /** `onFirst` is called when there is again something to take. */
  constructor(private readonly onFirst: () => void) {}

  watch(statement: number, first: string[], chains: Chain[]): Step | undefined {
    const isWatched = (this.#counts.get(statement) ?? 0) < MOST_WATCHED_TURNS;
    return this.#add(
      statement,
      isWatched ? () => chains.flatMap((chain) => followed(chain, first)) : undefined,
    );
  }

  print(
    statement: number,
    first: string[],
    chains: Chain[],
    asked: [string, () => unknown][],
  ): Step | undefined {
    return this.#add(statement, () => [
      ...chains.flatMap((chain) => followed(chain, first, LONGEST_ANSWER)),
      ...asked.map(([code, evaluate]) => answered(code, evaluate, first)),
    ]);
  }

  /** `target` is the code that the value is assigned to. */
  gave<T>(step: Step | undefined, target: string, value: T): T {
    if (step) step.gave = preview(value, { name: lastWord(target) });
    return value;
  }

  /** For a condition, of which only the truth counts. */
  decided<T>(step: Step | undefined, value: T): T {
    if (step) step.gave = value ? "true" : "false";
    return value;
  }

  /** Hands over the steps, and starts afresh. */
  take(): StepBatch {
    const batch = { steps: thinnedSteps(this.#steps, MOST_STEPS), counts: [...this.#counts] };
    [this.#steps, this.#counts] = [[], new Map()];
    return batch;
  }

  #add(statement: number, read?: () => Read[]): Step | undefined {
    if (this.#isReading) return undefined;
    if (this.#counts.size === 0) this.onFirst();
    const nth = (this.#counts.get(statement) ?? 0) + 1;
    this.#counts.set(statement, nth);
    if (!read) return undefined;
    try {
      this.#isReading = true;
      const step = { statement, nth, of: 0, read: [...new Map(read())] };
      if (this.#steps.push(step) >= THIN_AT) this.#steps = thinnedSteps(this.#steps, MOST_STEPS);
      return step;
    } finally {
      this.#isReading = false;
    }
  }
}
