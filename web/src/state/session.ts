import type { Remote } from "comlink";
import type { FileKind, Level, TechniqueInfo, TestId, TestInfo } from "../../../pkg/generated/engine.js";
import { runName } from "../../../pkg/src/report-page.ts";
import type { Contents, OpenRun } from "../engine/open-run.ts";
import { type Entries, entriesWith, type Entry } from "../files/entries.ts";
import type { Listed } from "../ui/format.ts";

export type DiffRole = "change" | "fix";

/** What a level consists of, and what can rank it. */
export interface LevelInfo {
  elements: Listed[];
  techniques: TechniqueInfo[];
}

/** The run that a list of files makes, and the worker that holds it. */
export class Session {
  /** Every test, indexed by id, once `fetchTests` is done. A ranking needs none, and does not wait for them. */
  tests?: TestInfo[];
  /** Shared by the sessions of one run, as files are added to it or rounds renew it. */
  series: object = {};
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

  hasCoverageFrom(entry: Entry): boolean {
    return this.holding("coverage").includes(entry);
  }

  /** What an entry is used as, if it is one diff. */
  roleOfDiff(entry: Entry): DiffRole | undefined {
    if (!this.entries.includes(entry) || entry.files[0]?.path !== entry.name) return undefined;
    if (entry.role === "change" || this.holding("change").includes(entry)) return "change";
    return this.holding("diff").includes(entry) ? "fix" : undefined;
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
      elements: withSharedLines(await this.run.elements(level)),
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

function withSharedLines(elements: Listed[]): Listed[] {
  const firsts = new Map<string | null, Listed[]>();
  for (const element of elements) {
    if (element.line === null) continue;
    const byLine = firsts.get(element.file) ?? [];
    const first = (byLine[element.line] ??= element);
    if (first !== element) first.sharesLine = element.sharesLine = true;
    firsts.set(element.file, byLine);
  }
  return elements;
}
