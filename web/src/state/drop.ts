/** What a drop means: more for the open run, its baseline, another run, or bugs for the study. */
import type { Finding, Inventory } from "../../../pkg/generated/engine.js";
import type { Failure } from "../engine/failure.ts";
import { type Entries, filesOf, named, withRole } from "../files/entries.ts";
import { isZip, unzipped } from "../files/unzip.ts";
import { addBaseline, addFiles, addToStudy, startRun, startStudy } from "./moves.ts";
import { relationOf } from "./relation.ts";
import type { Read, Reading, Session } from "./session.ts";
import type { Move, Step } from "./step.ts";

/** Throws the reason if the files are refused. */
export async function moveForDrop(dropped: Entries, step: Step, view: string, read: Read): Promise<Move> {
  const alone = await read(dropped);
  const isStudy = alone.failure?.code === "several-bugs";
  const bugs = isStudy ? await bugsIn(dropped, read) : dropped;
  if (step.study && (isStudy || view === "study")) {
    if (!isStudy && !alone.session && !waits(alone)) throw alone.failure;
    const offers = [isStudy ? startStudy(step, bugs) : startRun(step, dropped)];
    return { ...addToStudy(step, bugs), offers };
  }
  if (isStudy) {
    // A catalogue alone may be meant for the bug that is open.
    const move = startStudy(step, bugs);
    if (step.entries.length === 0 || filesOf(bugs).length > 1) return move;
    return { ...move, says: "Started a study.", offers: [addToStudy(move.step, step.entries)] };
  }

  const { session: open } = await read(step.entries);
  if (!alone.session || !open) return joined(dropped, step, read);
  switch (await relationOf(alone.session, open)) {
    case "part":
      return joined(dropped, step, read);
    case "earlier":
      return { ...addBaseline(step, dropped), offers: [startRun(step, dropped)] };
    case "other":
      return replacing(alone.session, step, open.name);
  }
}

/** A study takes each archive for one bug, so a zip that holds them all is unpacked first. */
export async function bugsIn(dropped: Entries, read: Read): Promise<Entries> {
  const [zip, another] = dropped.filter(isZip);
  if (!zip || another) return dropped;
  const { failure } = await read(dropped.length === 1 ? dropped : [zip]);
  if (failure?.code !== "several-bugs") return dropped;
  return [...dropped.filter((entry) => entry !== zip), await unzipped(zip)];
}

/** Adds the files to the list, and takes off it whatever the engine finds cannot belong. */
export async function joined(dropped: Entries, step: Step, read: Read): Promise<Move> {
  const all = step.entries.length > 0 ? [...step.entries, ...dropped] : dropped;
  const [before, together] = [await read(step.entries), await read(all)];
  const fits = together.session !== undefined || (!before.session && waits(together));
  const alone = (): Promise<Reading> => read(dropped);
  if (!fits || !addsSomething(together, before)) {
    const { session, failure } = await alone();
    if (session && !before.session) return replacing(session, step, named(step.entries));
    throw refusal(dropped, together, failure);
  }

  const entries = await withDiffsSorted(withoutRefused(all, together), read);
  const move = addFiles(step, dropped, entries, await read(entries));
  const says = [move.says, ...reasons(together), ...conflicts(together, before)].filter(Boolean).join(" ");
  const isRun = before.session && (await alone()).session;
  return { ...move, says, offers: [...(move.offers ?? []), ...(isRun ? [startRun(step, dropped)] : [])] };
}

function replacing(dropped: Session, step: Step, oldName: string): Move {
  const { entries, name, contents } = dropped;
  if (contents.obstacle?.code === "no-failing-coverage") throw contents.obstacle;
  const merged = { ...step, entries: [...step.entries, ...entries] };
  const offers = [{ label: "Merge the two", step: merged }, addBaseline(step, entries)];
  if (step.study) offers.push(addToStudy(step, entries));
  return { ...startRun(step, entries), says: `Opened ${name} in place of ${oldName}.`, offers };
}

/** Whether more files could make a run of these. */
export function waits({ failure }: Reading): boolean {
  return (failure?.inventory?.missing.length ?? 0) > 0;
}

function inventoryOf({ session, failure }: Reading): Inventory | undefined {
  return session?.contents.inventory ?? failure?.inventory;
}

function addsSomething(now: Reading, before: Reading): boolean {
  const used = (reading: Reading): number =>
    (inventoryOf(reading)?.files ?? []).reduce((sum, { used, count }) => sum + (used ? count : 0), 0);
  const hasStarted = before.session === undefined && before.failure === undefined;
  return hasStarted || used(now) > used(before) || conflicts(now, before).length > 0;
}

/** What the engine says of files that disagree, if it did not say so before. */
function conflicts(now: Reading, before: Reading): string[] {
  const said = ({ session }: Reading): string[] =>
    (session?.contents.summary.warnings ?? [])
      .filter(({ code }) => code === "conflicting-outcome")
      .map(({ message }) => message);
  return said(now).filter((message) => !said(before).includes(message));
}

function reasons(reading: Reading): string[] {
  const [first, ...more] = inventoryOf(reading)?.refused ?? [];
  if (!first) return [];
  return [
    `Left out ${first.path}${more.length > 0 ? ` and ${more.length} more` : ""}: it is ${first.reason}.`,
  ];
}

function refusal(dropped: Entries, together: Reading, alone?: Failure): Failure {
  // That sources, results or a diff lack coverage is no reason to give beside a run that has it.
  const isPartner = ({ used, kind = "coverage" }: Finding): boolean => !used || kind !== "coverage";
  const ownFault =
    alone?.code === "incomplete" && alone.inventory?.files.every(isPartner) ? undefined : alone;
  const code = ownFault?.code ?? "nothing-usable";
  const [reason] = reasons(together);
  if (reason) return { code, message: reason };
  return ownFault ?? together.failure ?? { code, message: `There is nothing new in ${named(dropped)}.` };
}

/** A refused file's `order` is the place of its entry in the list. */
function withoutRefused(entries: Entries, reading: Reading): Entries {
  const refused = new Set(inventoryOf(reading)?.refused?.map(({ order, path }) => `${order} ${path}`));
  if (refused.size === 0) return entries;
  return entries.flatMap((entry, order) => {
    const files = entry.files.filter(({ path }) => !refused.has(`${order} ${path}`));
    if (files.length === 0) return [];
    return files.length === entry.files.length ? [entry] : [{ ...entry, files }];
  });
}

/** The engine reads a diff as the fix. One that the run's code already has is the change instead. */
async function withDiffsSorted(entries: Entries, read: Read): Promise<Entries> {
  const { session } = await read(entries);
  const applied = (await session?.appliedDiffs()) ?? [];
  return applied.length > 0 ? withRole(entries, applied, "change") : entries;
}
