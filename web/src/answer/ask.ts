import type { Answer } from "../../../pkg/generated/engine.js";
import type { Session } from "../state/session.ts";
import type { Snapshot } from "../state/snapshot.ts";

const latest = new WeakMap<Session, { selection: string; answer: Promise<Answer> }>();

/** The answer depends on the selection, and not on the ranking's technique or level, so it is asked for once. */
export function answerOf(snapshot: Snapshot): Promise<Answer> {
  const { session } = snapshot;
  const [selection, last] = [JSON.stringify(snapshot.selection), latest.get(session)];
  const answer = last?.selection === selection ? last.answer : session.run.diagnose();
  latest.set(session, { selection, answer });
  return answer;
}
