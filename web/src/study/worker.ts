/** The Study view's side of the engine worker. It keeps one study, so other comparisons need no new load. */
import { proxy } from "comlink";
import type { ShownTechniques, Evaluation, Table, TableFormat } from "../../../pkg/generated/engine.js";
import { guarded } from "../../../pkg/src/api/error.ts";
import {
  Study,
  type StudyOptions,
  type StudyProgress,
  exportEvaluation,
  viewOfAllFailures,
} from "../../../pkg/src/api/evaluate.ts";
import { type Bug, byName } from "../../../pkg/src/api/gather-bugs.ts";
import { loadRun } from "../../../pkg/src/api/load.ts";
import { type HeldFile, entriesOf, fileEntry } from "../../../pkg/src/api/memory-entries.ts";

/** The choices that change what is measured. */
export type Settings = Pick<StudyOptions<HeldFile>, "level" | "dstarAtZero" | "perFailingTest">;

let current: { study: Study<HeldFile>; bugs: Bug<HeldFile>[] } | undefined;

function measured(): NonNullable<typeof current> {
  if (!current) throw new Error("No study has been measured.");
  return current;
}

export const study = proxy({
  async measure(
    files: HeldFile[],
    settings: Settings,
    onProgress: (progress: StudyProgress) => void,
  ): Promise<void> {
    const study = new Study<HeldFile>(
      { entry: fileEntry, load: loadRun },
      { ...settings, techniques: ["all"], onProgress },
    );
    const entries = entriesOf(files).sort((a, b) => byName(a.name, b.name));
    const [folder, another] = entries.filter(({ children }) => children);
    if (folder && !another) folder.likelyHoldsBugs = true;
    current = { study, bugs: await study.gather(entries) };
    await study.measure(current.bugs);
  },

  evaluation(techniques: ShownTechniques): Evaluation {
    return guarded(() => measured().study.handle.evaluation(techniques));
  },

  export(tables: Table[], format: TableFormat, ids: string[]): string {
    return exportEvaluation({ tables }, format, ids);
  },

  /** One bug as a run file with its faults marked, for the ordinary views. */
  async runFile(name: string): Promise<HeldFile> {
    const { study, bugs } = measured();
    const run = await loadRun(bugs.find((bug) => bug.name === name)?.inputs ?? []);
    try {
      study.handle.mark(name, run.handle);
      return {
        path: `${name}.json.gz`,
        data: new Blob([run.exportRun("run", { view: viewOfAllFailures(run) }).bytes]),
      };
    } finally {
      run.dispose();
    }
  },
});
