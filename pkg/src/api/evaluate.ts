import {
  type Evaluation,
  type RankOptions,
  type ReferenceKind,
  type Selection,
  StudyHandle,
  type TableFormat,
  exportTables,
} from "../../generated/engine.js";
import { FaultlensError, guarded } from "./error.ts";
import { type Bug, type Entry, gatherBugs } from "./gather-bugs.ts";
import type { ReadOptions } from "./load.ts";
import { type Keys, unknownOptions, withWarnings, withoutUndefined } from "./options.ts";
import { type Run, SCORING_KEYS } from "./run.ts";

export interface StudyProgress {
  /** The bug that is being read. */
  bug: string;
  /** How many bugs are finished. */
  done: number;
  total: number;
  /** Of the whole study, from 0 to 1. */
  fraction: number;
}

export interface StudyOptions<Input> extends Omit<RankOptions, "technique"> {
  /** Technique ids, or `all`. The default is the default technique, Tarantula, Ochiai and DStar. */
  techniques?: string[];
  /** What the others are compared with. The default is Ochiai if it takes part, else the first technique. */
  references?: string[];
  /** Also rank once for each failing test alone. */
  perFailingTest?: boolean;
  /** A catalogue in the form of `bugsjs-bugs.json`. */
  catalog?: Input;
  /** A CSV table of faults. */
  faults?: Input;
  /** Fixes as unified diffs, each named after its bug. */
  patches?: Input[];
  /** Gives each bug's selection, from the one that its run was saved with. */
  select?: (saved: Selection) => Selection;
  onProgress?: (progress: StudyProgress) => void;
  /** Stops the study. */
  signal?: AbortSignal;
}

const STUDY_KEYS: Keys<StudyOptions<never>> & Record<"baseline" | "force" | "jobs", true> = {
  ...SCORING_KEYS,
  techniques: true,
  references: true,
  perFailingTest: true,
  catalog: true,
  faults: true,
  patches: true,
  select: true,
  onProgress: true,
  signal: true,
  baseline: true,
  force: true,
  jobs: true,
};

/** A bug whose name is not its file's, or that is in several files. */
export type NamedBug<Input> = Bug<Input>;

/** @internal How Node or a browser reaches its inputs. */
export interface Platform<Input> {
  entry(input: Input): Entry<Input>;
  load(inputs: Input[], options: ReadOptions): Promise<Run>;
}

/** @internal A study ranks all of a bug's failures together, so a viewer of that bug has to as well. */
export function viewOfAllFailures(run: Run): Record<string, string> {
  return guarded(() => run.handle.failureGroups()).length > 1 ? { cause: "all" } : {};
}

/** @internal A study in steps, for callers that need its runs or ask for several evaluations. */
export class Study<Input> {
  readonly handle: StudyHandle;
  readonly #platform: Platform<Input>;
  readonly #options: StudyOptions<Input>;

  constructor(platform: Platform<Input>, options: StudyOptions<Input>) {
    const { techniques, references, perFailingTest, level, weights, dstarAtZero, tieBreak, factorWeights } =
      options;
    const ranking = withoutUndefined({ level, weights, dstarAtZero, tieBreak, factorWeights });
    this.handle = guarded(
      () => new StudyHandle(withoutUndefined({ techniques, references, perFailingTest, ranking })),
    );
    this.#platform = platform;
    this.#options = options;
  }

  /** Reads the files that tell about bugs, and gives the bugs that the other entries are. */
  gather(entries: Entry<Input>[], named: Bug<Input>[] = []): Promise<Bug<Input>[]> {
    const { catalog, faults, patches = [] } = this.#options;
    const as = (kind: ReferenceKind, input: Input | undefined): [ReferenceKind, Entry<Input>][] =>
      input === undefined ? [] : [[kind, this.#platform.entry(input)]];
    const references = [
      ...as("catalog", catalog),
      ...as("faults", faults),
      ...patches.flatMap((patch) => as("patch", patch)),
    ];
    return gatherBugs(this.handle, { entries, references, named });
  }

  /** Loads each bug once. `inspect` sees its run, with the faults marked, before it is freed. */
  async measure(bugs: Bug<Input>[], inspect?: (bug: string, run: Run) => Promise<void>): Promise<void> {
    const { select, onProgress, signal } = this.#options;
    for (const [done, { name, inputs }] of bugs.entries()) {
      const report = (share: number): void =>
        onProgress?.({ bug: name, done, total: bugs.length, fraction: (done + share) / bugs.length });
      signal?.throwIfAborted();
      report(0);
      let run: Run | undefined;
      try {
        const loaded = (run = await this.#platform.load(inputs, { signal, onProgress: report }));
        if (select) loaded.select(select(loaded.selection));
        guarded(() => this.handle.add(name, loaded.handle));
        await inspect?.(name, loaded);
      } catch (error) {
        if (!(error instanceof FaultlensError) || error.code === "invalid-argument") throw error;
        this.handle.skip(name, error.message);
      } finally {
        run?.dispose();
      }
    }
  }
}

/** @internal */
export async function evaluateOn<Input extends string | object>(
  platform: Platform<Input>,
  bugs: (Input | NamedBug<Input>)[],
  options: StudyOptions<Input>,
): Promise<Evaluation> {
  const isNamed = (bug: Input | Bug<Input>): bug is Bug<Input> => typeof bug === "object" && "inputs" in bug;
  const entries = bugs.flatMap((bug) => (isNamed(bug) ? [] : [platform.entry(bug)]));
  const study = new Study(platform, options);
  try {
    await study.measure(await study.gather(entries, bugs.filter(isNamed)));
    return withWarnings(
      guarded(() => study.handle.evaluation({})),
      unknownOptions(options, STUDY_KEYS),
    );
  } finally {
    study.handle.free();
  }
}

/** Writes the tables with these ids, or `all`. Without ids: the main tables, or for CSV the rank of each bug. */
export function exportEvaluation(
  { tables }: Pick<Evaluation, "tables">,
  format: TableFormat,
  ids: string[] = [],
): string {
  return guarded(() => exportTables(tables, format, ids));
}
