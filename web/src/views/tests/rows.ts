import type { Role, TestInfo } from "../../../../pkg/generated/engine.js";
import { type Edit, focusOn, markAs, restore, setAside } from "../../state/edits.ts";
import type { Snapshot } from "../../state/snapshot.ts";
import type { IconName } from "../../ui/icons.ts";

/** A test as the current selection leaves it. */
export interface TestRow extends TestInfo {
  /** Whether the user has changed its outcome. */
  flipped: boolean;
  /** Its failure group, if there are several. */
  group?: number;
}

/** Each role in words, in the order of the list. */
export const ROLES: Record<Role, string> = {
  failing: "Failing",
  "other-failure": "Out of focus",
  "already-failing": "Already failing",
  secondary: "Side effect",
  "no-outcome": "No outcome",
  excluded: "Set aside",
  passing: "Passing",
  skipped: "Skipped",
};

export function isCounted({ role }: TestRow): boolean {
  return role === "failing" || role === "passing";
}

/** Every test, indexed by id. */
export function testRows({ session, roles, selection, groups }: Snapshot): TestRow[] {
  const outcomes = new Map(selection.outcomes?.map(({ test, outcome }) => [test, outcome]));
  const groupOf = new Map(
    groups.length > 1 ? groups.flatMap(({ group, tests }) => tests.map((test) => [test, group])) : [],
  );
  return (session.tests ?? []).map((test) => {
    const outcome = outcomes.get(test.id) ?? test.outcome;
    return {
      ...test,
      role: roles[test.id] ?? test.role,
      outcome,
      flipped: outcome !== test.outcome,
      group: groupOf.get(test.id),
    };
  });
}

export interface TestAction {
  key: string;
  label: string;
  icon: IconName;
  edit: Edit;
}

/** What can be done with some tests together. */
export function actionsFor(tests: TestRow[]): TestAction[] {
  const ids = (keep: (test: TestRow) => boolean): number[] => tests.filter(keep).map(({ id }) => id);
  const all = ids(() => true);
  const failed = ids(({ outcome }) => outcome === "failed");
  const [counted, aside] = [
    ids(isCounted),
    ids((test) => !isCounted(test) && ["passed", "failed"].includes(test.outcome)),
  ];
  const actions: (TestAction | false)[] = [
    all.length === 1 &&
      failed.length === 1 && { key: "f", label: "Focus", icon: "focus", edit: focusOn(failed[0] ?? 0) },
    failed.length < all.length && {
      key: "p",
      label: "Mark as failed",
      icon: "flip",
      edit: markAs("failed", all),
    },
    tests.some(({ outcome }) => outcome !== "passed") && {
      key: "p",
      label: "Mark as passed",
      icon: "flip",
      edit: markAs("passed", all),
    },
    counted.length > 0 && { key: "a", label: "Set aside", icon: "aside", edit: setAside(counted) },
    aside.length > 0 && { key: "a", label: "Restore", icon: "plus", edit: restore(aside, failed) },
  ];
  return actions.filter((action) => action !== false);
}
