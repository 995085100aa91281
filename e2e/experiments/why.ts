/** Runs `faultlens why` on throw-away projects, and reads what its experiments found. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Answer, Experiments } from "../../pkg/generated/engine.js";
import { runFaultlens } from "../record/project.ts";
import type { Finished } from "../support/cli.ts";

export const RUN_FILE = "faultlens-run.json.gz";
/** Far more than these projects need, even on a busy machine. Experiments end when there is no more to try. */
export const AMPLE_BUDGET = "--budget=900";

export interface Found extends Finished {
  answer: Answer;
  experiments: Required<Experiments>;
  /** The suspects of the first diagnosis. */
  suspects: Answer["diagnoses"][number]["suspects"];
  titleOf(test: number | null | undefined): string | undefined;
}

export function found(folder: string, finished: Finished): Found {
  assert.equal(finished.stdout[0], "{", finished.stderr);
  const answer = JSON.parse(finished.stdout) as Answer;
  const { experiments, tests } = JSON.parse(gunzipSync(readFileSync(join(folder, RUN_FILE))).toString()) as {
    experiments: Required<Experiments>;
    tests: { name: string }[];
  };
  const suspects = answer.diagnoses[0]?.suspects ?? [];
  return { ...finished, answer, experiments, suspects, titleOf: (test) => tests[test ?? -1]?.name };
}

export async function why(folder: string, command: string[], ...flags: string[]): Promise<Found> {
  const all = ["--format=json", AMPLE_BUDGET, ...flags];
  return found(folder, await runFaultlens(folder, "why", ...all, "--", ...command));
}

/** Applies the first suspect's repair with git, and gives the file's new text. */
export function repaired(folder: string, { suspects }: Found): string {
  const { file, repair } = suspects[0]!;
  assert.ok(repair, JSON.stringify(suspects, null, 1));
  execFileSync("git", ["apply"], { cwd: folder, input: repair.diff });
  return readFileSync(join(folder, file!), "utf8");
}
