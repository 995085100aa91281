/** How often an answer names the right kind of cause, and how sure it is of sound lines. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { type Diagnosis, load } from "faultlens";
import { cliPath } from "../support/cli.ts";
import type { Weights } from "../fit/weights.ts";
import type { Bug, OtherFailure } from "./manifest.ts";
import { corpusFolder, replayDisturbed } from "./replay.ts";
import { loadBug, storedRun } from "./runs.ts";

export const storedFailure = ({ name }: OtherFailure): string => corpusFolder("runs", `${name}.json.gz`);

/** Stores what `faultlens why` finds without experiments. */
export function recordFailure(failure: OtherFailure): void {
  const cwd = replayDisturbed(failure.suite, failure);
  mkdirSync(corpusFolder("runs"), { recursive: true });
  const flags = ["--since=base", "--budget=0", `--out=${storedFailure(failure)}`];
  const { stderr } = spawnSync(process.execPath, [cliPath, "why", ...flags], {
    cwd,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (!existsSync(storedFailure(failure)))
    throw new Error(`${failure.name} was not recorded:\n${stderr.slice(-2000)}`);
}

/** An outdated test has the kind `code`, so it counts only if the answer also offers to update it. */
function kindOf(first: Diagnosis | undefined, { sources }: OtherFailure): string {
  const lacksWayOut = sources && first?.cause.kind === "code" && first.expectations.length === 0;
  return lacksWayOut ? "code, with no expectation" : (first?.cause.kind ?? "no failure");
}

export async function printCauses(
  failures: OtherFailure[],
  bugs: Bug[],
  weightsFor: (project: string) => Weights,
): Promise<void> {
  const rows = [];
  for (const failure of failures.filter((one) => existsSync(storedFailure(one)))) {
    const run = await load(storedFailure(failure));
    const { diagnoses } = run.diagnose({ factorWeights: weightsFor(failure.project) });
    const sure = diagnoses
      .flatMap(({ suspects }) => suspects)
      .filter(({ confidence }) => confidence === "very likely");
    rows.push({
      name: failure.name,
      cause: failure.cause,
      named: kindOf(diagnoses[0], failure),
      "very likely, unchanged": sure.filter(({ changed }) => !changed).length,
      "very likely, changed": sure.filter(({ changed }) => changed).length,
    });
    run.dispose();
  }
  console.table(rows);
  console.log(
    `The kind is right for ${rows.filter(({ cause, named }) => cause === named).length} of ${rows.length}.`,
  );

  const stored = bugs.filter((bug) => existsSync(storedRun(bug)));
  const mistaken: string[] = [];
  for (const bug of stored) {
    const run = await loadBug(bug, "change");
    const kind = run.diagnose({ factorWeights: weightsFor(bug.project) }).diagnoses[0]?.cause.kind;
    if (kind !== "code") mistaken.push(`${bug.name} (${kind})`);
    run.dispose();
  }
  console.log(`${mistaken.length} of ${stored.length} bugs are given another kind. ${mistaken.join(", ")}`);
}
