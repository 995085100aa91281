/** Tells a study from one run in many files. It needs the engine, so it runs in the worker. */
import { bugInFile } from "../../../pkg/generated/engine.js";
import { kindOf } from "../../../pkg/src/api/gather-bugs.ts";
import { type HeldFile, entriesOf } from "../../../pkg/src/api/memory-entries.ts";

/** A run can have thousands of files, and every drop waits for this. */
const MOST_PEEKED = 20;

/** Whether there is a catalogue or a table of faults among the files, or several bugs that each have a diff. */
export async function isStudy(files: HeldFile[]): Promise<boolean> {
  const entries = entriesOf(files).flatMap((entry) => [entry, ...(entry.children?.() ?? [])]);
  const named = (pattern: RegExp): typeof entries => entries.filter(({ name }) => pattern.test(name));
  const peeked = [/\.[ct]sv$/i, /bugs.*\.json$/i, /\.json$/i].flatMap((pattern) =>
    named(pattern).slice(0, MOST_PEEKED),
  );
  const kinds = await Promise.all(peeked.map(kindOf));
  if (kinds.includes("catalog") || kinds.includes("faults")) return true;

  const diffs = named(/\.(diff|patch)$/i);
  if (diffs.length < 2) return false;
  const bugs = new Set(entries.filter((entry) => !diffs.includes(entry)).map(({ name }) => bugInFile(name)));
  return diffs.filter(({ name }) => bugs.has(bugInFile(name))).length > 1;
}
