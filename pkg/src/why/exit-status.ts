/** Probes add branches to the coverage that V8 collects, so a threshold on that is judged by a run without them. */
import { commandLines } from "../record/launch/project.ts";
import { type RunOptions, runTests } from "../record/run-tests.ts";

const V8_COVERAGE = /\bc8\b|--test-coverage-|\bvitest\b.*--coverage|--coverageProvider/;
/** These may be told to collect it in their configuration. */
const MAY_HAVE_V8_COVERAGE = /\b(vitest|jest)\b/;

/** The status of a command in which no test failed. */
export async function statusWithoutProbes(
  command: string[],
  { root, status }: { root: string; status: number },
  { onNote, ...options }: Pick<RunOptions, "output" | "signal"> & { onNote?: (text: string) => void },
): Promise<number> {
  const lines = commandLines(command, root);
  if (!V8_COVERAGE.test(lines) && (status === 0 || !MAY_HAVE_V8_COVERAGE.test(lines))) return status;
  onNote?.("No test failed. Running the command without probes, since they can move a coverage threshold.");
  const plain = await runTests(command, { ...options, exclude: ["**"] });
  plain.dispose();
  return plain.status;
}
