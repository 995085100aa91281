/** The changes that a user can make to the list of files. */
import { type Entries, type Entry, filesOf, named, withRole } from "../../files/entries.ts";
import { counted } from "../../ui/format.ts";
import type { Session } from "../session.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Move, Step } from "../step.ts";

export type DiffRole = "change" | "fix";

export const DIFF_ROLES: Record<DiffRole, string> = {
  change: "the change that broke the tests",
  fix: "the fix, which marks the known faults",
};

/** A study stays, and with it the address that it came from. */
export function startRun({ study, url }: Step, entries: Entries): Move {
  return { label: `Open ${named(entries)} on its own`, step: { entries, study, url: study && url } };
}

/** Like `startRun`, but it offers the ways to keep both runs. */
export function replaceRun(from: Step, added: Entries, says: string): Move {
  const merged = { label: "Merge the two", step: { ...from, entries: [...from.entries, ...added] } };
  const offers = [merged, addBaseline(from, added), ...(from.study ? [addToStudy(from, added)] : [])];
  return { ...startRun(from, added), label: `Open ${named(added)}`, says, offers };
}

/** `entries` is the whole list with `added` in it. */
export function addFiles(from: Step, added: Entries, entries: Entries, open?: Session): Move {
  const says = open && `Added ${named(added)} to ${open.name}.`;
  return { label: `Add ${named(added)}`, step: { ...from, entries }, says };
}

/** The same move, saying what a diff was taken for and offering the other reading. */
export function tookDiff(move: Move, diff: Entry): Move {
  const [role, other] = diff.role === "change" ? (["change", "fix"] as const) : (["fix", "change"] as const);
  return {
    ...move,
    says: `${move.says ?? ""} Took ${diff.name} for ${DIFF_ROLES[role]}.`.trim(),
    offers: [useDiffAs(move.step, diff, other)],
  };
}

export function useDiffAs(from: Step, diff: Entry, role: DiffRole): Move {
  // A run has one change, so this one replaces any other.
  const kept = from.entries.filter((entry) => role !== "change" || entry.role !== "change");
  return {
    label: `Use it as the ${role}`,
    step: { ...from, entries: withRole(kept, [diff], role) },
    says: `${diff.name} is now ${DIFF_ROLES[role]}.`,
  };
}

/** A run has one baseline, so this one replaces any other. */
export function addBaseline(from: Step, added: Entries): Move {
  const kept = from.entries.filter(({ role }) => role !== "baseline");
  return {
    label: `Use ${named(added)} as the baseline`,
    step: { ...from, entries: [...kept, ...withRole(added, added, "baseline")] },
    says: `Took ${named(added)} for an earlier run.`,
    findings: newFailures,
  };
}

async function newFailures({ roles, session, summary }: Snapshot): Promise<string> {
  await session.fetchTests();
  // With no new failure the engine keeps the old ones, and warns of that.
  const keptOld = summary.warnings.some(({ code }) => code === "no-new-failure");
  const failing = roles.flatMap((role, test) => (role === "failing" ? [test] : []));
  if (keptOld || failing.length === 0) return "No failure is new.";
  const titles = failing.slice(0, 3).map((test) => `“${session.testName(test)}”`);
  return `${counted(failing.length, "new failure")}: ${titles.join(", ")}${failing.length > 3 ? " and more" : ""}.`;
}

export function removeEntry(from: Step, removed: Entry): Step {
  const entries = from.entries.filter((entry) => entry !== removed);
  return entries.length > 0 ? { ...from, entries } : forgetFiles(from).step;
}

export function forgetFiles(from: Step): Move {
  return { ...startRun(from, []), label: "Forget the files" };
}

export function startStudy(from: Step, bugs: Entries): Move {
  const step = { ...from, study: filesOf(bugs), url: undefined };
  return { label: "Start a new study", step, wish: { view: "study" } };
}

/** A study knows a bug by its file's name, so a file that is given again replaces its older self. */
export function addToStudy(from: Step, added: Entries): Move {
  const files = filesOf(added);
  const paths = new Set(files.map(({ path }) => path));
  const study = [...(from.study ?? []).filter(({ path }) => !paths.has(path)), ...files];
  const label = `Add ${named(added)} to the study`;
  return {
    label,
    step: { ...from, study },
    says: `Added ${named(added)} to the study.`,
    wish: { view: "study" },
  };
}
