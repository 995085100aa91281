/** Starts a round after each edit, and cancels the round that an edit overtakes. */
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathIn } from "../change.ts";
import { gitFiles } from "../git.ts";
import {
  type Fingerprints,
  differences,
  fingerprintsOf,
  isIrrelevant,
  isWrittenByPeople,
  scanProject,
  writtenByTests,
} from "./project-files.ts";

export interface WatchOptions {
  root: string;
  runFile: string;
  /** Ends the watch. */
  signal: AbortSignal;
  /** It gives the files outside the project that the tests ran. */
  round: (signal: AbortSignal) => Promise<string[]>;
  onIdle: () => void;
}

/** An editor's save, or a switch of branch, is several writes in a row, and chokidar reports one in 50 ms. */
const SETTLE_MS = 55;

/** The reason that a round's signal gives when an edit has overtaken it. */
export const OVERTAKEN = Symbol("overtaken");

function ignoredBy(root: string): (file: string) => boolean {
  const ignored = new Set(gitFiles(root, "--others", "--ignored", "--exclude-standard", "--directory"));
  return (file) => {
    const path = pathIn(root, file);
    return isIrrelevant(path) || ignored.has(`${path}/`);
  };
}

export async function watchProject({ root, runFile, signal, round, onIdle }: WatchOptions): Promise<void> {
  const { watch } = await import("chokidar");
  const watcher = watch(root, {
    ignored: ignoredBy(root),
    ignoreInitial: true,
    ignorePermissionErrors: true,
  });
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
        await once(watcher, "all", { signal: stop });
        await setTimeout(SETTLE_MS, undefined, { signal: stop });
      }
    } catch (error) {
      if (!stop.aborted) throw error;
    }
  }

  async function roundUntilEdit(before: Fingerprints): Promise<string[]> {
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
    await once(watcher, "ready");
    const written = new Set<string>();
    while (!signal.aborted) {
      const before = scan();
      const reached = await roundUntilEdit(before);
      for (const path of writtenByTests(before, scan())) written.add(path);

      const unwatched = reached.filter((path) => !outside.includes(path));
      outside = [...outside, ...unwatched];
      watcher.add(unwatched.map((path) => join(root, path)));
      const seen = new Map([...before, ...fingerprintsOf(root, unwatched)]);
      const isEdit = (path: string): boolean => !written.has(path);
      if (!signal.aborted && !differences(seen, scan()).some(isEdit)) onIdle();
      await edit(seen, isEdit, signal);
    }
  } finally {
    await watcher.close();
  }
}
