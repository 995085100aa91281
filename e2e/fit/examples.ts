/** The bugs that the model is fitted on, as the engine measures them. */
import { existsSync } from "node:fs";
import type { Run } from "faultlens";
import type { Measures } from "../../pkg/generated/engine.js";
import { bugsJs, reachableBugs } from "../bench/accuracy/bugs.ts";
import { findBugs } from "../corpus/manifest.ts";
import { isFault } from "../corpus/measure.ts";
import { MODES, type Mode, loadBug, storedRun } from "../corpus/runs.ts";

export interface MeasuredBug {
  project: string;
  /** By the id of a factor, its value for each candidate. */
  factors: Measures["factors"];
  faulty: boolean[];
  /** A bug that is measured in several modes counts once. */
  share: number;
}

const measuresOf = (run: Run): Measures =>
  (run as unknown as { handle: { measures(): Measures } }).handle.measures();

/** The corpus, whose candidates are lines, in each mode that is stored. */
export async function lineExamples(): Promise<MeasuredBug[]> {
  const examples: MeasuredBug[] = [];
  for (const bug of findBugs()) {
    const modes = (Object.keys(MODES) as Mode[]).filter((mode) => existsSync(storedRun(bug, mode)));
    if (modes.length === 0) throw new Error(`${bug.name} is not stored. Run: npm run bench -- corpus record`);
    for (const mode of modes) {
      const run = await loadBug(bug, mode);
      const { candidates, factors } = measuresOf(run);
      const faulty = candidates.map(([file, line, endLine]) => isFault({ file, line, endLine }, bug));
      examples.push({ project: bug.project, factors, faulty, share: 1 / modes.length });
      run.dispose();
    }
  }
  return examples;
}

/** The BugsJS bugs, whose candidates are functions. */
export async function functionExamples(): Promise<MeasuredBug[]> {
  const examples: MeasuredBug[] = [];
  for await (const { project, run, faults } of reachableBugs(bugsJs())) {
    const { candidates, factors } = measuresOf(run);
    examples.push({ project, factors, faulty: candidates.map((it) => faults.has(it[3] ?? -1)), share: 1 });
  }
  return examples;
}
