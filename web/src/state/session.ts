import type { Remote } from "comlink";
import type {
  Element,
  FileKind,
  Level,
  TechniqueInfo,
  TestId,
  TestInfo,
} from "../../../pkg/generated/engine.js";
import { runName } from "../../../pkg/src/report-page.ts";
import type { Contents, OpenRun } from "../engine/open-run.ts";
import { type Entries, entriesWith, type Entry } from "../files/entries.ts";

/** What a level consists of, and what can rank it. */
export interface LevelInfo {
  elements: Element[];
  techniques: TechniqueInfo[];
}

/** The run that a list of files makes, and the worker that holds it. */
export class Session {
  /** Every test, indexed by id, once `fetchTests` is done. A ranking needs none, and does not wait for them. */
  tests?: TestInfo[];
  private fetching?: Promise<TestInfo[]>;
  private readonly byKind: Partial<Record<FileKind, Entry[]>> = {};
  private readonly levels: Partial<Record<Level, Promise<LevelInfo>>> = {};

  constructor(
    readonly entries: Entries,
    readonly run: Remote<OpenRun>,
    readonly contents: Contents,
    readonly close: () => void,
  ) {}

  /** The first entry that holds coverage. */
  get main(): Entry {
    return this.holding("coverage")[0] ?? this.entries[0] ?? { name: "run", files: [] };
  }

  get name(): string {
    const { name } = this.main;
    return this.holding("coverage").every((entry) => entry.name === name) ? runName(name) : "merged run";
  }

  get testCount(): number {
    const { passed, failed, setAside } = this.contents.summary.tests;
    return passed + failed + setAside;
  }

  get lacksOutcomes(): boolean {
    return this.contents.obstacle?.code === "no-outcomes";
  }

  /** The entries that are one diff each, whether they are used as the change or as the fix. */
  get diffs(): Entry[] {
    const fixes = this.holding("diff").filter(({ name, files }) => files[0]?.path === name);
    return this.entries.filter(
      (entry) => entry.role === "change" || entry.role === "fix" || fixes.includes(entry),
    );
  }

  /** The diffs of no settled role whose new side is the run's code. */
  async appliedDiffs(): Promise<Entry[]> {
    const unsettled = this.diffs.filter(({ role }) => !role);
    const sides = await Promise.all(unsettled.map(({ files }) => this.run.diffSide(files)));
    return unsettled.filter((_, index) => sides[index] === "new");
  }

  private holding(wanted: FileKind): Entry[] {
    return (this.byKind[wanted] ??= entriesWith(
      this.entries,
      this.contents.inventory,
      ({ kind }) => kind === wanted,
    ));
  }

  level(level: Level): Promise<LevelInfo> {
    const fetch = async (): Promise<LevelInfo> => ({
      elements: await this.run.elements(level),
      techniques: await this.run.techniques(level),
    });
    return (this.levels[level] ??= fetch());
  }

  fetchTests(): Promise<TestInfo[]> {
    const fetch = async (): Promise<TestInfo[]> => {
      const tests: TestInfo[] = [];
      for (let json; (json = await this.run.moreTests());) tests.push(...(JSON.parse(json) as TestInfo[]));
      return (this.tests = tests);
    };
    return (this.fetching ??= fetch());
  }

  hasLevel(level: Level): boolean {
    return this.contents.summary[`${level}s`] > 0;
  }

  hasSource(path: string | null | undefined): path is string {
    return path != null && this.contents.summary.sources.includes(path);
  }

  testName(test: TestId): string {
    return this.tests?.[test]?.name ?? "";
  }
}
