/** Starts a round after each edit, and cancels the round that an edit overtakes. */
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathIn } from "../change.ts";
import { gitFiles } from "../git.ts";
import { watchFiles } from "./file-events.ts";
import {
  type Fingerprints,
  differences,
  fingerprintsOf,
  isIrrelevant,
  isWrittenByPeople,
  refreshed,
  scanProject,
  writtenByTests,
} from "./project-files.ts";

/** What a round that gave an answer saw. */
export interface Reached {
  /** The project that the answer stands for. */
  files?: Fingerprints;
  /** The files outside the project that the tests ran. */
  outside: string[];
}

export interface WatchOptions {
  root: string;
  runFile: string;
  /** Ends the watch. */
  signal: AbortSignal;
  round: (signal: AbortSignal) => Promise<Reached>;
  onIdle: () => void;
}

/** An editor's save, or a switch of branch, is several writes in a row, and chokidar reports one in 50 ms. */
const SETTLE_MS = 55;

/** The reason that a round's signal gives when an edit has overtaken it. */
export const OVERTAKEN = Symbol("overtaken");

function ignoredBy(root: string): (file: string) => boolean {
  const ignored = gitFiles(root, "--others", "--ignored", "--exclude-standard", "--directory") ?? [];
  const folders = ignored.filter((path) => path.endsWith("/"));
  return (file) => {
    const path = pathIn(root, file);
    return isIrrelevant(path) || folders.some((folder) => `${path}/`.startsWith(folder));
  };
}

export async function watchProject({ root, runFile, signal, round, onIdle }: WatchOptions): Promise<void> {
  const watcher = await watchFiles(root, ignoredBy(root));
  let outside: string[] = [];
  const scan = (): Fingerprints => new Map([...scanProject(root, runFile), ...fingerprintsOf(root, outside)]);

  /** Resolves once a file that `counts` differs from `before`, or once `stop` aborts. */
  async function edit(
    before: Fingerprints,
    counts: (path: string, now: Fingerprints) => boolean,
    stop: AbortSignal,
  ): Promise<void> {
    try {
      for (let now = scan(); !differences(before, now).some((path) => counts(path, now)); now = scan()) {
        await watcher.next(stop);
        await setTimeout(SETTLE_MS, undefined, { signal: stop });
      }
    } catch (error) {
      if (!stop.aborted) throw error;
    }
  }

  async function roundUntilEdit(before: Fingerprints): Promise<Reached> {
    const over = new AbortController();
    // Tests and builds add and remove files as they run, so only a file that is rewritten cancels them.
    const isEdit = (path: string, now: Fingerprints): boolean =>
      isWrittenByPeople(path) && before.has(path) && now.has(path);
    const overtaken = edit(before, isEdit, over.signal).then(() => over.abort(OVERTAKEN));
    const finished = round(AbortSignal.any([signal, over.signal])).finally(() => over.abort());
    const [reached] = await Promise.all([finished, overtaken]);
    return reached;
  }

  try {
    while (!signal.aborted) {
      const before = scan();
      const reached = await roundUntilEdit(before);
      const files = reached.files ?? refreshed(root, before, writtenByTests(before, scan()));
      const beyond = [...before].filter(([path]) => outside.includes(path));

      const unwatched = reached.outside.filter((path) => !outside.includes(path));
      outside = [...outside, ...unwatched];
      watcher.add(unwatched.map((path) => join(root, path)));
      const seen = new Map([...files, ...beyond, ...fingerprintsOf(root, unwatched)]);
      if (!signal.aborted && differences(seen, scan()).length === 0) onIdle();
      await edit(seen, () => true, signal);
    }
  } finally {
    await watcher.close();
  }
}
