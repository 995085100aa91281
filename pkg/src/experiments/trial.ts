import type { Span, Trial as TrialFacts } from "../../generated/engine.js";
import type { Failure } from "./investigation.ts";
import type { Overlay } from "./lab/lab.ts";
import type { Result, Test } from "./lab/result.ts";
import type { Suite } from "./suite.ts";

/** An edit or an undo. */
export interface Alteration {
  kind: string;
  places: Span[];
  text: string;
  /** The files as a person would save them. Absent if the alteration holds for only part of a run. */
  files?: () => Overlay;
  /** The same alteration behind a switch, if it takes effect without a reload. */
  live?: { overlay: Overlay; id: number };
  /** Whether it acts while modules load or fill a cache, so that tests may depend on it without running it. */
  actsEarly?: boolean;
  /** False for what should not be offered as a repair, such as undoing a test. */
  mayRepair: boolean;
}

/** One alteration, and what the tests have made of it so far. */
export class Trial {
  /** Whether each test that was run passed. */
  readonly outcomes = new Map<Test, boolean>();
  minimal = false;
  patch?: string;
  #reach?: { direct: Test[]; all: Test[] };

  constructor(
    readonly alteration: Alteration,
    readonly failure: Failure,
    private readonly suite: Suite,
  ) {}

  note(tests: Test[], result: Result): this {
    for (const test of tests) this.outcomes.set(test, result.passed(test));
    return this;
  }

  /** The failing tests that pass. */
  get mended(): Test[] {
    return [...this.outcomes]
      .filter(([test, passed]) => passed && test.error !== undefined)
      .map(([test]) => test);
  }

  /** The passing tests that fail. */
  get broken(): Test[] {
    return [...this.outcomes]
      .filter(([test, passed]) => !passed && test.error === undefined)
      .map(([test]) => test);
  }

  /** Whether any passing test has been run, if there is one that it could break. */
  get isChecked(): boolean {
    return [...this.outcomes.keys()].some(({ error }) => error === undefined) || this.reach.all.length === 0;
  }

  /** Whether nothing so far speaks against it as a repair of its failure. */
  get isPromising(): boolean {
    return (
      this.mended.length > 0 &&
      this.broken.length === 0 &&
      this.failure.tests.every((test) => this.outcomes.get(test) !== false)
    );
  }

  /** The passing tests that run or read its places, and then all that it could break. */
  get reach(): { direct: Test[]; all: Test[] } {
    if (!this.#reach) {
      const reaching = this.alteration.places.map((place) => this.suite.reaching(place));
      const direct = this.suite.withIds(reaching.flatMap(({ passing }) => passing));
      const isEarly = this.alteration.actsEarly || reaching.some(({ atLoad }) => atLoad);
      this.#reach = { direct, all: isEarly ? [...new Set([...direct, ...this.suite.passing])] : direct };
    }
    return this.#reach;
  }

  facts(): TrialFacts {
    const { kind, places, text } = this.alteration;
    const tests = [...this.outcomes.keys()].filter(({ error }) => error !== undefined).map(({ id }) => id);
    const passing = this.mended.map(({ id }) => id);
    const isWorthChecking = passing.length > 0 && kind !== "undo-all";
    return {
      ...{ kind, places, text, tests, passing },
      checked: this.outcomes.size - tests.length,
      broken: this.broken.length,
      unchecked: isWorthChecking ? this.reach.all.filter((test) => !this.outcomes.has(test)).length : 0,
      minimal: this.minimal,
      patch: this.patch,
    };
  }
}
