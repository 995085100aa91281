import { proxy, type Remote } from "comlink";
import type { Element, Level, TechniqueInfo, TestId, TestInfo } from "../../../pkg/generated/engine.js";
import type { InputFile } from "../../../pkg/src/api/load.ts";
import { runName } from "../../../pkg/src/report-page.ts";
import type { Contents, OpenRun } from "../engine/open-run.ts";
import { spawnEngine } from "../engine/spawn.ts";
import type { Entries, Entry, Role } from "../files/entries.ts";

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
  private readonly levels: Partial<Record<Level, Promise<LevelInfo>>> = {};

  private constructor(
    readonly entries: Entries,
    readonly run: Remote<OpenRun>,
    readonly contents: Contents,
    readonly close: () => void,
  ) {}

  /** Loads in a fresh worker, which is discarded if that fails or is cancelled. */
  static async load(
    entries: Entries,
    progress: (fraction: number) => void,
    signal: AbortSignal,
  ): Promise<Session> {
    const filesAs = (...roles: (Role | undefined)[]): InputFile[] =>
      entries.flatMap(({ role, files }, order) =>
        roles.includes(role) ? files.map((file) => ({ ...file, order })) : [],
      );
    const { engine, terminate } = await spawnEngine();
    const loading = async (): Promise<Session> => {
      const inputs = {
        run: filesAs(undefined, "fix"),
        baseline: filesAs("baseline"),
        change: filesAs("change"),
      };
      const run = await engine.load(inputs, proxy(progress));
      return new Session(entries, run, await run.contents(), terminate);
    };
    try {
      signal.throwIfAborted();
      const cancelled = new Promise<never>((_, reject) =>
        signal.addEventListener("abort", () => reject(signal.reason)),
      );
      return await Promise.race([loading(), cancelled]);
    } catch (error) {
      terminate();
      throw error;
    }
  }

  /** The first entry that holds coverage. */
  get main(): Entry {
    return this.entriesHolding("coverage")[0] ?? this.entries[0] ?? { name: "run", files: [] };
  }

  get name(): string {
    return runName(this.main.name);
  }

  get lacksOutcomes(): boolean {
    return this.contents.obstacle?.code === "no-outcomes";
  }

  /** The entries that are one diff each, whether they are used as the change or as the fix. */
  get diffs(): Entry[] {
    const fixes = this.entriesHolding("diff").filter(({ name, files }) => files[0]?.path === name);
    return this.entries.filter((entry) => entry.role === "change" || fixes.includes(entry));
  }

  /** The diffs of no settled role whose new side is the run's code. */
  async appliedDiffs(): Promise<Entry[]> {
    const unsettled = this.diffs.filter(({ role }) => !role);
    const sides = await Promise.all(unsettled.map(({ files }) => this.run.diffSide(files)));
    return unsettled.filter((_, index) => sides[index] === "new");
  }

  private entriesHolding(wanted: "coverage" | "diff"): Entry[] {
    const findings = this.contents.inventory.files.filter(({ kind }) => kind === wanted);
    const names = new Set(findings.flatMap(({ paths }) => paths.map((path) => path.split("/")[0])));
    return this.entries.filter(({ name, role }) => role !== "baseline" && names.has(name));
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
