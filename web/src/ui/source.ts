import type { Session } from "../state/session.ts";
import { highlight, type Line } from "./highlight.ts";

/** Enough for the files that are on the screen at one time. */
const KEPT_FILES = 8;

const kept = new WeakMap<Session, Map<string, Promise<Line[]>>>();

/** A source file's highlighted lines, or none if the run lacks the file. */
export async function sourceLines(session: Session, path: string | null | undefined): Promise<Line[]> {
  if (!session.hasSource(path)) return [];
  const files = kept.get(session) ?? new Map<string, Promise<Line[]>>();
  const lines = files.get(path) ?? session.run.source(path).then((text = "") => highlight(path, text));
  kept.set(session, new Map([...files.set(path, lines)].slice(-KEPT_FILES)));
  return lines;
}
