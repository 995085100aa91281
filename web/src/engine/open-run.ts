import type * as engine from "../../../pkg/generated/engine.js";
import { guarded } from "../../../pkg/src/api/error.ts";
import { type InputFile, loadRun, type LoadRunOptions } from "../../../pkg/src/api/load.ts";
import type { HeldFile } from "../../../pkg/src/api/memory-entries.ts";
import { withoutUndefined } from "../../../pkg/src/api/options.ts";
import type { Run, RunExport } from "../../../pkg/src/api/run.ts";
import { isStudy } from "../study/recognise.ts";
import { asFailure, type Failure } from "./failure.ts";

/** Few enough for the page to take in between two frames. */
const TESTS_AT_ONCE = 5000;

export type Inputs = Record<"run" | "baseline" | "change", InputFile[]>;

/** What does not change while a run is open. */
export interface Contents {
  inventory: engine.Inventory;
  summary: engine.RunSummary;
  /** The technique, level and options that the run was saved with. */
  view: Record<string, string>;
  /** Why the run cannot be ranked as it was loaded, if so. */
  obstacle?: Failure;
}

/** Everything that follows from one selection and one set of options. */
export interface CaseState {
  selection: engine.Selection;
  summary: engine.RunSummary;
  roles: engine.Role[];
  groups: engine.FailureGroup[];
  standings?: engine.Standings;
  /** Why there are no standings. */
  obstacle?: Failure;
}

/** A run inside its worker, with one method for each question that the page asks. */
export class OpenRun {
  private unsent?: engine.TestInfo[];
  private readonly savedChoices: engine.KeyedChoices;

  constructor(private readonly run: Run) {
    this.savedChoices = run.handle.choices();
  }

  static async load({ run, baseline, change }: Inputs, options: LoadRunOptions = {}): Promise<OpenRun> {
    if (await isStudy(run as HeldFile[]))
      throw { code: "several-bugs", message: "These files are a study of several bugs." };
    return new OpenRun(
      await loadRun(run, {
        ...options,
        baseline: baseline.length > 0 ? baseline : undefined,
        change: change.length > 0 ? await textOf(change) : undefined,
      }),
    );
  }

  contents(): Contents {
    const { run } = this;
    const summary = run.summary();
    const level = summary.functions === 0 ? "statement" : "function";
    const { obstacle } = this.attemptRanking({ technique: "ochiai", level });
    return { inventory: run.inventory, summary, view: run.handle.view(), obstacle };
  }

  /** The next tests, until there are none. They go as JSON, which crosses threads twice as fast as objects. */
  moreTests(): string | undefined {
    const tests = (this.unsent ??= this.run.tests()).splice(0, TESTS_AT_ONCE);
    return tests.length > 0 ? JSON.stringify(tests) : undefined;
  }

  /** Replaces the selection, and gives it back by key. */
  select(selection: engine.Selection): engine.KeyedChoices {
    this.run.select(selection);
    return this.run.handle.choices();
  }

  choose(choices = this.savedChoices): void {
    guarded(() => this.run.handle.choose(choices));
  }

  async diffSide(diff: InputFile[]): Promise<"old" | "new" | undefined> {
    const text = await textOf(diff);
    return guarded(() => this.run.handle.diffSide(text));
  }

  caseState(options: engine.RankOptions): CaseState {
    const { run } = this;
    const groups = guarded(() => run.handle.failureGroups());
    return {
      selection: run.selection,
      summary: run.summary(),
      roles: run.handle.roles(),
      groups,
      ...this.attemptRanking(options),
    };
  }

  elements(level: engine.Level): engine.Element[] {
    return this.run.elements(level);
  }

  techniques(level: engine.Level): engine.TechniqueInfo[] {
    return this.run.techniques(level);
  }

  source(path: string): string | undefined {
    return this.run.source(path);
  }

  explain(id: number, options: engine.RankOptions): engine.Explanation {
    return this.run.explain(id, options);
  }

  standings(options: engine.RankOptions, file?: string): engine.Standings {
    return guarded(() => this.run.handle.standings(withoutUndefined(options), file));
  }

  diagnose(): engine.Answer {
    return this.run.diagnose();
  }

  newlyReached(): engine.ElementId[] | null {
    return guarded(() => this.run.handle.newlyReached());
  }

  values(): engine.Values[] {
    return this.run.experiments()?.values ?? [];
  }

  fileFacts(path: string): engine.FileFacts {
    return guarded(() => this.run.handle.fileFacts(path));
  }

  graph(request: engine.GraphRequest): engine.Graph {
    return guarded(() => this.run.handle.graph(request));
  }

  grid(slice: engine.Slice): engine.Grid {
    return guarded(() => this.run.handle.grid(slice));
  }

  unfolded(slice: engine.Slice, tests: number[]): engine.Bundle[] {
    return guarded(() => this.run.handle.unfolded(slice, Uint32Array.from(tests)));
  }

  compare(options: engine.RankOptions, elements: number[]): engine.Comparison {
    return guarded(() => this.run.handle.compare(withoutUndefined(options), Uint32Array.from(elements)));
  }

  diagnosability(level: engine.Level | undefined, top: number): engine.Diagnosability {
    return this.run.diagnosability({ level, top });
  }

  exportRanking(format: engine.RankingFormat, options: engine.RankOptions): engine.Export {
    return this.run.exportRanking(format, options);
  }

  exportRun(...request: Parameters<Run["exportRun"]>): RunExport {
    return this.run.exportRun(...request);
  }

  private attemptRanking(options: engine.RankOptions): Pick<CaseState, "standings" | "obstacle"> {
    try {
      return { standings: this.standings(options) };
    } catch (error) {
      return { obstacle: asFailure(error) };
    }
  }
}

function textOf(files: InputFile[]): Promise<string> {
  return new Blob(files.map(({ data }) => data as BlobPart)).text();
}
