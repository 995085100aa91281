/** What the user is looking at once the page has read another list of files. */
import type { RankOptions } from "../../../pkg/generated/engine.js";
import type { Entry } from "../files/entries.ts";
import type { Cursor } from "./cursor.ts";
import { savedOptions, suited } from "./options.ts";
import type { Session } from "./session.ts";
import { type Ranked, type Suspect, takeSnapshot } from "./snapshot.ts";
import type { Wish } from "./step.ts";
import type { State } from "./store.ts";

/** The options that each run had when it was closed, by its first file of coverage. */
const leftWith = new WeakMap<Entry, RankOptions>();

/** `state` is read again after the wait for the ranking, so that what the user does meanwhile is kept. */
export async function arriveAt(
  session: Session | undefined,
  wish: Wish,
  state: () => State,
): Promise<Partial<State>> {
  const { snapshot: before, options: asked, waiting } = state();
  if (before) leftWith.set(before.session.main, asked);
  const isNewRun = !wish.isSameRun || waiting !== undefined;
  const options = { ...((session && isNewRun && ownOptions(session)) || asked), ...wish.options };
  const snapshot = session && (await takeSnapshot(session, suited(options, session)));

  const now = state();
  const cursor = isNewRun && before ? { place: wish.place } : cursorIn(snapshot?.ranked, now);
  return {
    snapshot,
    options: now.options === asked ? (snapshot?.options ?? options) : now.options,
    view: wish.view ?? viewFor(session, isNewRun, now),
    picked: undefined,
    listed: undefined,
    test: undefined,
    ...cursor,
  };
}

/** A run that Undo brings back is as it was left, and any other brings the view that it was saved with. */
function ownOptions({ main, contents }: Session): RankOptions | undefined {
  return leftWith.get(main) ?? savedOptions(contents.view);
}

/** Tests without outcomes are marked in the Tests view, and once they have outcomes there is a ranking to see. */
function viewFor(session: Session | undefined, isNewRun: boolean, { view, snapshot }: State): string {
  if (!session) return view;
  if (session.lacksOutcomes) return isNewRun ? "tests" : view;
  const hidesRanking = isNewRun && (view === "study" || view === "files");
  return hidesRanking || snapshot?.session.lacksOutcomes ? "ranking" : view;
}

/** Ids change with the files, so the picked suspect is found again by its name. */
function cursorIn(ranked: Ranked | undefined, { snapshot, picked, place }: State): Cursor {
  const was = snapshot?.ranked?.byId.get(picked ?? -1);
  const namesakes =
    ranked?.suspects.filter(({ name, file }) => name === was?.name && file === was.file) ?? [];
  const distance = ({ line }: Suspect): number => Math.abs((line ?? 0) - (was?.line ?? 0));
  return { picked: namesakes.sort((a, b) => distance(a) - distance(b))[0]?.id, place };
}
