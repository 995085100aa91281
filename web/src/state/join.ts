/** Adding files to the list. The engine says which belong together, and the others leave no trace. */
import type { Finding } from "../../../pkg/generated/engine.js";
import type { Failure } from "../engine/failure.ts";
import { type Entries, named, withRole } from "../files/entries.ts";
import { addFiles, startRun } from "./moves.ts";
import { inventoryOf, type Read, type Reading, waits } from "./reading.ts";
import type { Move, Step } from "./step.ts";

/** Throws the reason if none of the files can join. */
export async function join(from: Step, added: Entries, read: Read): Promise<Move> {
  const all = from.entries.length > 0 ? [...from.entries, ...added] : added;
  const [before, together] = [await read(from.entries), await read(all)];
  const fits = together.session || (!before.session && waits(together));
  if (!fits || (from.entries.length > 0 && !addsSomething(together, before))) {
    const alone = await read(added);
    if (before.session || !alone.session) throw refusal(added, together, alone);
    return { ...startRun(from, added), says: `Opened ${alone.session.name} without ${named(from.entries)}.` };
  }

  const entries = await withChangesMarked(withoutRefused(all, together), read);
  const move = addFiles(from, added, entries, await read(entries));
  return { ...move, says: [move.says, leftOut(together), ...conflicts(together, before)].join(" ").trim() };
}

function addsSomething(now: Reading, before: Reading): boolean {
  const used = (reading: Reading): number =>
    (inventoryOf(reading)?.files ?? []).reduce((sum, { used, count }) => sum + (used ? count : 0), 0);
  return used(now) > used(before) || conflicts(now, before).length > 0;
}

/** What the engine says of files that disagree, if it did not say so before. */
function conflicts(now: Reading, before: Reading): string[] {
  const said = ({ session }: Reading): string[] =>
    (session?.contents.summary.warnings ?? [])
      .filter(({ code }) => code === "conflicting-outcome")
      .map(({ message }) => message);
  return said(now).filter((message) => !said(before).includes(message));
}

function leftOut(reading: Reading): string | undefined {
  const [first, ...more] = inventoryOf(reading)?.refused ?? [];
  const others = more.length > 0 ? `, and ${more.length} more` : "";
  return first && `Left out ${first.path}${others}. It is ${first.reason}.`;
}

function refusal(added: Entries, together: Reading, { failure }: Reading): Failure {
  // That sources, results or a diff lack coverage is no reason to give beside a run that has it.
  const isPartner = ({ used, kind = "coverage" }: Finding): boolean => !used || kind !== "coverage";
  const ownFault =
    failure?.code === "incomplete" && failure.inventory?.files.every(isPartner) ? undefined : failure;
  const [code, message] = [ownFault?.code ?? "nothing-usable", leftOut(together)];
  if (message) return { code, message };
  return ownFault ?? together.failure ?? { code, message: `There is nothing new in ${named(added)}.` };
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
async function withChangesMarked(entries: Entries, read: Read): Promise<Entries> {
  const { session } = await read(entries);
  const applied = (await session?.appliedDiffs()) ?? [];
  return applied.length > 0 ? withRole(entries, applied, "change") : entries;
}
