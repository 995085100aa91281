// Runs the failing tests, and the passing test most like each, and keeps the calls that they make.
import type { Allowance } from "../budget.ts";
import type { Failure, Investigation } from "../investigation.ts";
import type { Overlay } from "../lab/lab.ts";
import type { Test } from "../lab/result.ts";
import { isScript, parses } from "../source-text.ts";
import type { Suite, Suspect } from "../suite.ts";
import { withCallsWatched } from "./watch-calls.ts";

/** Calls are watched in the files of the likeliest suspects, since each file has to be compiled again. */
const MOST_FILES = { usually: 12, inHaste: 3 };

function overlayFor(suite: Suite, suspects: Suspect[], most: number): Overlay {
  const files = [...new Set(suspects.map(({ file }) => file))].slice(0, most);
  return new Map(
    files.flatMap((file): [string, string][] => {
      const source = suite.text(file);
      if (source === undefined || !isScript(file) || !parses(file, source)) return [];
      const ids = new Map(
        suite
          .elements("functions", file)
          .filter(({ kind }) => !kind)
          .map(({ line, column, id }) => [`${line}:${column}`, id]),
      );
      const text = withCallsWatched(file, source, (line, column) => ids.get(`${line}:${column}`));
      return parses(file, text) ? [[file, text]] : [];
    }),
  );
}

export async function watchValues(
  investigation: Investigation,
  failure: Failure,
  goOn: Allowance,
): Promise<void> {
  const { suite, lab, budget, values } = investigation;
  if (!lab.isLive) return;
  investigation.say("Watching the values");
  const most = MOST_FILES[budget.leftMs > 2 * lab.costs.startMs ? "usually" : "inHaste"];
  const overlay = overlayFor(suite, investigation.suspectsOf(failure), most);
  const watch = async (test: Test, like?: Test): Promise<void> => {
    const result = await investigation.experiment({ tests: [test], overlay });
    const { calls, callsTruncated: truncated } = result.report;
    // Values mean something only from a run that went as the recorded one did.
    if (calls.length === 0 || !result.ran(test) || result.passed(test) !== !!like) return;
    values.push({ test: test.id, like: like?.id, truncated, calls });
  };

  const samples = failure.samples.filter(({ hook }) => !hook);
  if (samples[0] && failure.prelude.length > 0) await lab.run({ tests: failure.prelude, overlay });
  for (const test of samples) await watch(test);
  if (failure.isSpoiled) lab.distrustState();
  for (const [index, test] of samples.entries()) {
    const [nearest] = suite.withIds([suite.run.nearestPassing(test.id) ?? []].flat());
    const isNew = nearest && !values.some((kept) => kept.test === nearest.id);
    if (isNew && (index === 0 || lab.entryOf(nearest) === lab.entryOf(test)) && goOn())
      await watch(nearest, test);
  }
}
