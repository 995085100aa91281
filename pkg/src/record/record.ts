// Runs a test command once under the recorder, and writes its run file.
import { accessSync, constants, existsSync, mkdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Warning } from "../api/index.ts";
import type { Outcome } from "./protocol.ts";
import { RecordingError, type RunOptions, runTests, type TestRun } from "./run-tests.ts";
import { RUNNERS } from "../runners/index.ts";
import { acquitSlowedTests } from "./slow-tests.ts";

export interface RecordOptions extends RunOptions {
  out: string;
  sources: boolean;
  /** Whether tests that recording may have made too slow are run again without it. */
  mayRunAgain?: boolean;
}

export type RecordResult =
  | { status: number; cancelled: boolean; refusal: string }
  | {
      status: number;
      cancelled: boolean;
      root: string;
      runFile: string;
      tests: Record<Outcome, number>;
      warnings: Warning[];
    };

/** Asked before the tests run, so that a long run is not lost to a mistyped path. */
function whyUnwritable(out: string): string | undefined {
  try {
    if (statSync(out, { throwIfNoEntry: false })?.isFile() === false) return "it is not a regular file";
    mkdirSync(dirname(out), { recursive: true });
    accessSync(dirname(out), constants.W_OK);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

function whyEmpty({ tests, recording, root }: TestRun): string | undefined {
  const warnings = recording.warnings.map(({ message }) => message);
  if (tests.length > 0 && tests.every(({ outcome }) => outcome === "skipped"))
    return ["every test was skipped, or was expected to fail.", ...warnings].join(" ");
  if (tests.length === 0) {
    if (warnings.length > 0) return warnings.join(" ");
    const runners = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
      RUNNERS.map(({ name }) => name),
    );
    return (
      `no test ran. The command must run ${runners} on this machine, and pass its environment on. ` +
      "If the runner stopped with an error, that is shown above."
    );
  }
  if (recording.elements.sources.size > 0) return undefined;
  const advice = `the tests loaded none of the chosen code in ${root}. Test files and node_modules are left out unless --include names them.`;
  return [advice, ...warnings].join(" ");
}

async function save(run: TestRun, { out, sources }: RecordOptions): Promise<RecordResult> {
  const { status, cancelled, root, recording } = run;
  const reason = whyEmpty(run);
  if (reason) throw new RecordingError(`Nothing was recorded: ${reason}`, status || 1);

  const runFile = cancelled && existsSync(out) ? join(dirname(out), `partial-${basename(out)}`) : out;
  await recording.write(runFile, { sources }).catch((error: NodeJS.ErrnoException) => {
    throw error.syscall
      ? new RecordingError(`Can't write ${runFile}: ${error.message}.`, status || 1)
      : error;
  });
  const tests = { passed: 0, failed: 0, skipped: 0 };
  for (const { outcome } of run.tests) tests[outcome]++;
  return { status, cancelled, root, runFile, tests, warnings: recording.warnings };
}

export async function record(command: string[], options: RecordOptions): Promise<RecordResult> {
  const obstacle = whyUnwritable(options.out);
  if (obstacle) return { status: 1, cancelled: false, refusal: `Can't write ${options.out}: ${obstacle}.` };

  let run: TestRun | undefined;
  try {
    run = await runTests(command, options);
    if (options.signal?.aborted)
      return { status: run.status, cancelled: true, refusal: "The run was cancelled." };
    await acquitSlowedTests(run, command, options);
    return await save(run, options);
  } catch (error) {
    if (!(error instanceof RecordingError)) throw error;
    return { status: error.status, cancelled: !!run?.cancelled, refusal: error.message };
  } finally {
    run?.dispose();
  }
}
