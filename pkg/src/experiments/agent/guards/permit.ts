// The one rule of all guards: an edit may do only what the same tests did without it.
import type { Effect, Note } from "../../protocol.ts";
import { isWithin } from "../paths.ts";
import type { Session } from "../session.ts";

/** Notes the effect if no edit is on. Otherwise it must have been noted, or this throws and the experiment ends. */
export function permit(session: Session, effect: Effect): void {
  const { guarded, tests } = session.round;
  const running = session.isTesting ? tests.map(({ id }) => id) : undefined;
  // Deleting or copying a folder takes in all that it holds.
  const isSamePlace = (place: string): boolean =>
    /write|delete/.test(effect.kind) ? isWithin(place, effect.place) : place === effect.place;
  const isBy = (noted: number[]): boolean =>
    !!running && running[guarded ? "some" : "every"]((id) => noted.includes(id));
  const allows = (note: Note): boolean =>
    note.type === "allowed" &&
    note.effect.kind === effect.kind &&
    isSamePlace(note.effect.place) &&
    (!note.tests || isBy(note.tests));

  if (session.notes.all().some(allows)) return;
  session.notes.add(guarded ? { type: "refused", effect } : { type: "allowed", effect, tests: running });
  if (guarded)
    session.switchboard.stop(`did what the unedited test does not (${effect.kind} ${effect.place})`);
}
