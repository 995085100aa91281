// Records a failing test alone. It then does the work that an earlier test had cached for it, and a flaky
// test shows what it runs only when it fails.
import type { LayerKind, Rerun, RowRecord, RunFile } from "../../generated/engine.js";
import type { RunOptions } from "../record/run-tests.ts";
import type { Allowance } from "./budget.ts";
import type { Investigation } from "./investigation.ts";
import type { Test } from "./lab/result.ts";

const COUNTS = {
  functions: "counts",
  statements: "statementCounts",
  branches: "branchCounts",
  declarations: "readCounts",
} as const;
const MOST_FLAKY_ATTEMPTS = 8;

interface Attempt {
  passed: boolean;
  /** The ids that the elements have in the suite's run. */
  ran(layer: LayerKind): number[];
}

async function recordAlone(
  { lab, suite }: Investigation,
  test: Test,
  options: RunOptions,
): Promise<Attempt | undefined> {
  const run = await lab.record([test], options);
  try {
    if (run.cancelled) return undefined;
    const alone = run.recording.intoRun({ sources: false });
    const file = JSON.parse(new TextDecoder().decode(alone.exportRun("run-json").bytes)) as RunFile<
      RowRecord[]
    >;
    alone.dispose();
    const row = file.tests.find(({ name, outcome }) => name === test.name && outcome !== "skipped");
    const keyOf = (element: {
      line?: number | null;
      column?: number | null;
      endLine?: number | null;
      endColumn?: number | null;
      kind?: string | null;
    }): string => [element.line, element.column, element.endLine, element.endColumn, element.kind].join();
    const idOf = (layer: LayerKind, id: number): number[] => {
      const element = file[layer]?.[id];
      const same =
        element &&
        suite
          .elements(layer, element.file ?? "")
          .find((other) => other.line === element.line && keyOf(other) === keyOf(element));
      return same ? [same.id] : [];
    };
    return (
      row && {
        passed: row.outcome === "passed",
        ran: (layer) => (row[COUNTS[layer]] ?? []).flatMap(([id]) => idOf(layer, id)),
      }
    );
  } finally {
    run.dispose();
  }
}

export async function compareCoverage(
  investigation: Investigation,
  rerun: Rerun,
  options: RunOptions,
  goOn: Allowance,
): Promise<void> {
  const { suite } = investigation;
  const [test] = suite.withIds([rerun.test]);
  if (!test || test.hook || rerun.failed === 0) return;
  const ranInSuite = (layer: LayerKind, id: number): boolean =>
    suite.run.covering(layer, id).failing.includes(test.id);

  const attempts: Attempt[] = [];
  const isFlaky = rerun.passed > 0;
  do {
    const attempt = await recordAlone(investigation, test, options);
    if (!attempt) return;
    attempts.push(attempt);
    investigation.tried++;
    rerun[attempt.passed ? "passed" : "failed"]++;
  } while (
    isFlaky &&
    !attempts.some(({ passed }) => passed) &&
    attempts.length < MOST_FLAKY_ATTEMPTS &&
    goOn()
  );

  const passing = attempts.find(({ passed }) => passed);
  if (passing) {
    const whenPassing = new Set(passing.ran("statements"));
    const statements = suite.run.layer("statements").map((_, id) => id);
    rerun.onlyWhenFailing = statements.filter((id) => !whenPassing.has(id) && ranInSuite("statements", id));
  } else if (!isFlaky) {
    const extra = (layer: LayerKind): [LayerKind, number[]] => [
      layer,
      attempts[0]?.ran(layer).filter((id) => !ranInSuite(layer, id)) ?? [],
    ];
    rerun.alsoRan = Object.fromEntries((Object.keys(COUNTS) as LayerKind[]).map(extra));
  }
}
