/** Records several bugs into a folder that `faultlens evaluate` reads. */
import { closeSync, existsSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { FaultlensError } from "../api/error.ts";
import { print, printable, showProgress } from "../cli/output.ts";
import { load } from "../node/load.ts";
import { replaceFile } from "../node/replace-file.ts";
import { saveRun } from "../node/save-run.ts";
import { checkout, fixOf, ownFolder } from "./checkout.ts";
import { type RecordingJob, recordTests } from "./commands.ts";

/** Skips the bugs that the folder has, and goes on after one that fails. Gives whether all are now there. */
export async function recordBugs(jobs: RecordingJob[], runs: string): Promise<boolean> {
  let isComplete = true;
  for (const [index, job] of jobs.entries()) {
    const [label, runFile] = [
      `[${index + 1}/${jobs.length}] ${job.bug.name}`,
      join(runs, `${job.bug.name}.json.gz`),
    ];
    showProgress(label);
    const result = existsSync(runFile)
      ? "already recorded."
      : await recordBug(job, runFile, join(runs, `${job.bug.name}.diff`)).catch((error: unknown) => {
          if (!(error instanceof FaultlensError)) throw error;
          isComplete = false;
          return error.message;
        });
    showProgress("");
    print(`${printable(`${label}: ${result}`)}\n`);
  }
  return isComplete;
}

/** The run file is written last, so it exists only for a bug that is finished. */
async function recordBug(job: RecordingJob, runFile: string, diffFile: string): Promise<string> {
  checkout(job.bug, job.revision, job.folder, job.repository);
  const own = ownFolder(job.folder);
  const [draft, logFile] = [join(own, "draft.json.gz"), join(own, `${job.bug.name}.log`)];
  rmSync(draft, { force: true });
  const log = openSync(logFile, "w");
  const run = await recordTests({ ...job, log }, draft)
    .then(() => load(draft))
    .catch((cause: unknown) => {
      if (!(cause instanceof FaultlensError)) throw cause;
      const reason = cause.code === "unreadable" ? "No tests were recorded." : cause.message;
      throw new FaultlensError(`${reason} See ${logFile}`, { code: "not-recorded", cause });
    })
    .finally(() => closeSync(log));

  // A baseline never sets aside every failure. Here none of them would be the bug's, so no study may rank them.
  if (run.summary().warnings.some(({ code }) => code === "no-new-failure")) {
    const failed = run.tests().flatMap(({ outcome }, id) => (outcome === "failed" ? id : []));
    run.select({ ...run.selection, setAside: failed });
  }
  const { failed, passed, setAside } = run.summary().tests;
  const fix = fixOf(job.bug, job.revision, job.folder);
  if (fix) await replaceFile(diffFile, fix);
  await saveRun(run, runFile);
  run.dispose();
  return `${failed} failing, ${passed} passing, ${setAside} set aside.`;
}
