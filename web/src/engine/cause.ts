/** Narrows a run to the failing tests of one cause. The cause is what the user looks at, and none of their choices. */
import type { FailureGroup, KeyedChoices, Selection, TestKey } from "../../../pkg/generated/engine.js";
import { guarded } from "../../../pkg/src/api/error.ts";
import type { Run } from "../../../pkg/src/api/run.ts";

/** A failure group's number, all failures together, or the tests that a group had. Only those outlast renumbering. */
export type Cause = number | "all" | TestKey[];

export interface CurrentCause {
  /** The failure group that is ranked, or nothing if all failures are. */
  group?: FailureGroup;
  /** The same as was asked for, in the form that lasts. Nothing if the run has no such cause. */
  held?: Cause;
}

/** Holds for one set of choices. Make another when they change. */
export class Narrowing {
  readonly groups: FailureGroup[];
  private readonly whole: Selection;
  private last?: { asked: string; current: CurrentCause };

  /** The run must be under `choices`, with no group chosen. */
  constructor(
    private readonly run: Run,
    private readonly choices: KeyedChoices,
  ) {
    this.whole = run.selection;
    this.groups = guarded(() => run.handle.failureGroups());
  }

  /** Where no such cause exists, `fallback` is taken. */
  to(cause: Cause | undefined, fallback: 1 | "all"): CurrentCause {
    if (this.last?.asked === JSON.stringify([cause, fallback])) return this.last.current;
    const found = this.groupOf(cause);
    const group = found ?? (cause === "all" ? undefined : this.groupOf(fallback));
    this.run.select(this.whole);
    if (found || (group && this.groups.length > 1)) this.run.select({ ...this.whole, group: group?.group });
    const held = found ? this.run.handle.choices().groupTests : cause === "all" ? cause : undefined;
    this.last = { asked: JSON.stringify([held, fallback]), current: { group, held } };
    return this.last.current;
  }

  /** Asks about all failures. */
  widened<T>(ask: () => T): T {
    const narrowed = this.run.selection;
    this.run.select(this.whole);
    try {
      return ask();
    } finally {
      this.run.select(narrowed);
    }
  }

  private groupOf(cause: Cause | undefined): FailureGroup | undefined {
    if (Array.isArray(cause)) guarded(() => this.run.handle.choose({ ...this.choices, groupTests: cause }));
    const number = Array.isArray(cause) ? this.run.selection.group : cause;
    return this.groups.find(({ group }) => group === number);
  }
}
