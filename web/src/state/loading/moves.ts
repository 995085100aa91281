/** The changes that a user can make to the list of files. */
import { type Entries, type Entry, filesOf, named, withRole } from "../../files/entries.ts";
import { counted } from "../../ui/format.ts";
import type { DiffRole, Session } from "../session.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Move, Step } from "../step.ts";
import { conflictsIn, type Read } from "./reading.ts";

const DIFF_ROLES: Record<DiffRole, string> = {
  change: "the change that broke the tests",
  fix: "the fix, which marks the known faults",
};

/** A study stays, and with it the address that it came from. */
export function startRun({ study, url }: Step, entries: Entries): Move {
  return { label: `Open ${named(entries)} on its own`, step: { entries, study, url: study && url } };
}

/** `entries` is the whole list with `added` in it. */
export function addFiles(from: Step, added: Entries, entries: Entries, open?: Session): Move {
  const says = open && `Added ${named(added)} to ${open.name}.`;
  return { label: `Add ${named(added)}`, step: { ...from, entries }, says };
}

/** What became of the diffs that `before` did not use in the same way, and the other reading of the last. */
export function diffsTaken(step: Step, session?: Session, before?: Session): Pick<Move, "says" | "offers"> {
  const diff = step.entries.findLast(
    (entry) => !entry.role && session?.roleOfDiff(entry) !== before?.roleOfDiff(entry),
  );
  const role = diff && session?.roleOfDiff(diff);
  if (!role) return {};
  const offers = role === "fix" ? [useDiffAs(step, diff, "change", session)] : [];
  return { says: `Took ${diff.name} for ${DIFF_ROLES[role]}.`, offers };
}

export function useDiffAs(from: Step, diff: Entry, role: DiffRole, session?: Session): Move {
  // A run has one change, so this one replaces any other.
  const old = from.entries.filter(
    (entry) => role === "change" && entry !== diff && session?.roleOfDiff(entry) === role,
  );
  const kept = from.entries.filter((entry) => !old.includes(entry));
  return {
    label: `Use it as the ${role}`,
    step: { ...from, entries: withRole(kept, [diff], role === "change" ? role : undefined) },
    says: `${diff.name} is now ${DIFF_ROLES[role]}${old.length > 0 ? `, in place of ${named(old)}` : ""}.`,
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

async function newFailures({ session, sinceBaseline }: Snapshot): Promise<string> {
  await session.fetchTests();
  const failing = sinceBaseline?.newFailures ?? [];
  if (failing.length === 0) return "No failure is new.";
  const titles = failing.slice(0, 3).map((test) => `“${session.testName(test)}”`);
  return `${counted(failing.length, "new failure")}: ${titles.join(", ")}${failing.length > 3 ? " and more" : ""}.`;
}

/** Throws the reason if the files are of another suite, and so keeps the baseline that the run has. */
export async function checkedBaseline(from: Step, added: Entries, read: Read): Promise<Move> {
  const move = addBaseline(from, added);
  const foreign = conflictsIn(await read(move.step.entries)).find(({ orders }) => orders.length === 0);
  if (foreign)
    throw { code: "conflicting-inputs", message: `${foreign.message} Give results of this suite.` };
  return move;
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
