/** Putting the files of several drops together, and telling whether that helped. */
import type { Inventory } from "../../../pkg/generated/engine.js";
import type { InputFile } from "../../../pkg/src/api/load.ts";
import type { Failure } from "../engine/failure.ts";
import { nameOf } from "../files/gather.ts";
import { type Input, Session } from "./session.ts";
import type { Snapshot } from "./snapshot.ts";

/** Refusals after which files are kept for the next drop. One coverage file may be the first of many. */
export const WAITING = ["incomplete", "whole-suite-coverage"];
/** Refusals that the company of other files could lift. */
export const PARTIAL = [...WAITING, "nothing-usable"];

export function isPartial(result: Session | Failure): boolean {
  return result instanceof Session
    ? result.contents.obstacle?.code === "no-outcomes"
    : PARTIAL.includes(result.code);
}

export function inputOf(files: InputFile[]): Input {
  return { name: nameOf(files), files };
}

/** A file that is given again replaces its older self. */
export function joined(old: InputFile[], added: InputFile[]): InputFile[] {
  const paths = new Set(added.map((file) => file.path));
  return [...old.filter((file) => !paths.has(file.path)), ...added];
}

/** The files under paths of their own. CI shards all have one name, and must not be taken for copies of each other. */
export function apartFrom(old: InputFile[], added: InputFile[]): InputFile[] {
  const clashes = joined(old, added).length < old.length + added.length;
  return clashes ? added.map(({ path, data }) => ({ path: `merged-${old.length}/${path}`, data })) : added;
}

export function extended({ session: { input } }: Snapshot, files: InputFile[]): Input {
  return { ...input, files: joined(input.files, files) };
}

/**
 * Whether the added files changed what the user sees of a run, or are newer copies of its own. That the engine
 * could read them is not enough: it would read the leftovers of an unrelated bug too.
 */
export function enriches(now: Session, before: Session, added: InputFile[]): boolean {
  const essence = ({ contents: { summary }, tests }: Session): string =>
    JSON.stringify([{ ...summary, warnings: [] }, tests]);
  const known = new Set(before.input.files.map(({ path }) => path));
  return added.every(({ path }) => known.has(path)) || essence(now) !== essence(before);
}

/** Whether files that were waiting now make a run, or at least more of one. */
export function usesMore(now: Session | Failure, before: Failure): boolean {
  const used = (inventory?: Inventory): number =>
    (inventory?.files ?? []).reduce((sum, { used, count }) => sum + (used ? count : 0), 0);
  return (
    now instanceof Session || (WAITING.includes(now.code) && used(now.inventory) > used(before.inventory))
  );
}
