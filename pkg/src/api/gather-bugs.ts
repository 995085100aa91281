/** Sorts a study's inputs into bugs, folders of bugs, and files that say where the faults are. */
import { type ReferenceKind, type StudyHandle, bugInFile, referenceKind } from "../../generated/engine.js";
import { guarded } from "./error.ts";

export interface Bug<Input> {
  name: string;
  /** Its files, as `load` takes them. */
  inputs: Input[];
}

/** A file or a folder. */
export interface Entry<Input> {
  /** The last part of its path. */
  name: string;
  inputs: Input[];
  /** What a folder holds. */
  children?: () => Entry<Input>[];
  /** Whether a folder holds bugs unless it is known to be one. */
  likelyHoldsBugs?: boolean;
  /** A file's bytes, or at least the first `most` of them. */
  read(most?: number): Promise<Uint8Array>;
}

interface Given<Input> {
  entries: Entry<Input>[];
  references: [ReferenceKind, Entry<Input>][];
  named: Bug<Input>[];
}

const BYTES_SNIFFED = 1 << 16;

export const byName = new Intl.Collator("en", { numeric: true }).compare;

export async function gatherBugs<Input>(study: StudyHandle, given: Given<Input>): Promise<Bug<Input>[]> {
  const patches: Entry<Input>[] = [];

  async function learn(kind: ReferenceKind, entry: Entry<Input>, bug?: string): Promise<void> {
    const bytes = await entry.read();
    guarded(() => study.learn(kind, entry.name, bytes, bug));
    if (kind === "patch") patches.push(entry);
  }

  /** Only the top folder is searched for tables of faults, since a deeper one probably belongs to another study. */
  async function holdsBugs(folder: Entry<Input>, children: Entry<Input>[], isTop: boolean): Promise<boolean> {
    if (study.knows(folder.name)) return false;
    const names = children.map(bugName);
    if (folder.likelyHoldsBugs || names.some((name) => study.knows(name))) return true;
    for (const child of isTop ? children : []) {
      const kind = await kindOf(child);
      const hasNamesake = (): boolean => names.filter((name) => name === bugName(child)).length > 1;
      if (kind && (kind !== "patch" || hasNamesake())) return true;
    }
    return false;
  }

  async function bugsAmong(entries: Entry<Input>[], isTop: boolean): Promise<Bug<Input>[]> {
    const [others, bugs]: [Entry<Input>[], Bug<Input>[]] = [[], []];
    for (const entry of entries) {
      const kind = await kindOf(entry);
      if (kind) await learn(kind, entry);
      else others.push(entry);
    }
    for (const entry of others) {
      const children = entry.children?.().filter(({ name }) => !name.startsWith("."));
      if (children && (await holdsBugs(entry, children, isTop))) {
        bugs.push(
          ...(await bugsAmong(
            children.sort((a, b) => byName(a.name, b.name)),
            false,
          )),
        );
      } else bugs.push({ name: bugName(entry), inputs: entry.inputs });
    }
    return bugs;
  }

  for (const [kind, entry] of given.references) await learn(kind, entry);
  const bugs = [...(await bugsAmong(given.entries, true)), ...given.named];
  // With one bug and one diff there is nothing to match, so the diff may have any name.
  const [[bug, otherBug], [patch, otherPatch]] = [bugs, patches];
  if (bug && patch && !otherBug && !otherPatch) await learn("patch", patch, bug.name);
  return bugs;
}

function bugName({ name, children }: Entry<unknown>): string {
  return children ? name : bugInFile(name);
}

/** A file that cannot be read is left for the load, which reports it as a skipped bug. */
export async function kindOf(entry: Entry<unknown>): Promise<ReferenceKind | null> {
  const beginning = entry.children ? undefined : await entry.read(BYTES_SNIFFED).catch(() => undefined);
  return beginning ? referenceKind(beginning.subarray(0, BYTES_SNIFFED)) : null;
}
