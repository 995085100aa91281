/** What the user is looking at once the page has read another list of files. */
import type { RankOptions } from "../../../pkg/generated/engine.js";
import type { Entry } from "../files/entries.ts";
import type { Cursor } from "./cursor.ts";
import { savedOptions } from "./options.ts";
import type { Session } from "./session.ts";
import type { Ranked, Suspect } from "./snapshot.ts";

/** The options that each run had when another took its place, by its first file of coverage. */
const leftWith = new WeakMap<Entry, RankOptions>();

/** A run that Undo brings back is as it was left, and any other brings the view that it was saved with. */
export function optionsOnArrival(current: RankOptions, now: Session, before?: Session): RankOptions {
  if (before) leftWith.set(before.main, current);
  const { view } = now.contents;
  return leftWith.get(now.main) ?? (Object.keys(view).length > 0 ? savedOptions(view) : current);
}

/** Tests without outcomes are marked in the Tests view, and once they have outcomes there is a ranking to see. */
export function viewOnArrival(
  view: string,
  now: Session,
  before: Session | undefined,
  isSameRun: boolean,
): string {
  if (now.lacksOutcomes) return isSameRun ? view : "tests";
  const isBehind = before?.lacksOutcomes || (!isSameRun && (view === "study" || view === "files"));
  return isBehind ? "ranking" : view;
}

/** Ids change with the files, so the picked suspect is found again by its name. */
export function cursorOnArrival({ picked, place }: Cursor, before?: Ranked, after?: Ranked): Cursor {
  const was = before?.byId.get(picked ?? -1);
  const namesakes = after?.suspects.filter(({ name, file }) => name === was?.name && file === was.file) ?? [];
  const distance = ({ line }: Suspect): number => Math.abs((line ?? 0) - (was?.line ?? 0));
  return { picked: namesakes.sort((a, b) => distance(a) - distance(b))[0]?.id, place };
}
