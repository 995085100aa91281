import { proxy, type Remote } from "comlink";
import type { Element, Level, TechniqueInfo, TestId, TestInfo } from "../../../pkg/generated/engine.js";
import type { InputFile } from "../../../pkg/src/api/load.ts";
import type { Contents, OpenRun } from "../engine/open-run.ts";
import { spawnEngine } from "../engine/spawn.ts";

/** The files that make a run. They are kept, because adding to a run means reading them all again. */
export interface Input {
  name: string;
  files: InputFile[];
  baseline?: InputFile[];
}

/** What a level consists of, and what can rank it. */
export interface LevelInfo {
  elements: Element[];
  techniques: TechniqueInfo[];
}

/** A run and the worker that holds it. */
export class Session {
  /** Every test, indexed by id, once `fetchTests` is done. A ranking needs none, and does not wait for them. */
  tests?: TestInfo[];
  private fetching?: Promise<void>;
  private readonly levels: Partial<Record<Level, Promise<LevelInfo>>> = {};

  private constructor(
    readonly input: Input,
    readonly run: Remote<OpenRun>,
    readonly contents: Contents,
    readonly close: () => void,
  ) {}

  /** Loads in a fresh worker, which is discarded if that fails or is cancelled. */
  static async load(
    input: Input,
    progress: (fraction: number) => void,
    signal: AbortSignal,
  ): Promise<Session> {
    const { engine, terminate } = await spawnEngine();
    const loading = async (): Promise<Session> => {
      const run = await engine.load(input.files, input.baseline, proxy(progress));
      return new Session(input, run, await run.contents(), terminate);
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

  level(level: Level): Promise<LevelInfo> {
    const fetch = async (): Promise<LevelInfo> => ({
      elements: await this.run.elements(level),
      techniques: await this.run.techniques(level),
    });
    return (this.levels[level] ??= fetch());
  }

  fetchTests(): Promise<void> {
    const fetch = async (): Promise<void> => {
      const tests: TestInfo[] = [];
      for (let json; (json = await this.run.moreTests());) tests.push(...(JSON.parse(json) as TestInfo[]));
      this.tests = tests;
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

  /** Whether ids mean the same in both, so that a selection can pass from one to the other. Fetch the tests first. */
  numbersLike(other: Session): boolean {
    return (
      this.contents.summary.functions === other.contents.summary.functions &&
      this.tests?.length === other.tests?.length &&
      !!this.tests?.every((test) => test.name === other.testName(test.id))
    );
  }
}
