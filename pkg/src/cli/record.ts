import { copyFileSync, existsSync, mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Command } from "commander";
import { FaultlensError } from "../api/error.ts";
import type { RankOptions } from "../api/index.ts";
import { listFiles } from "../node/disk.ts";
import { shellQuoted } from "../record/launch/environment.ts";
import type { RecordOptions } from "../record/record.ts";
import { addScoringOptions, positiveInteger, rankOptionsOf, repeated } from "./options.ts";
import { print, printError, printWarnings, printable } from "./output.ts";
import { printSuspects } from "./rank.ts";

interface RecordFlags extends RecordOptions, RankOptions {
  top?: number;
  baseline?: string;
}

export function addRecordCommand(program: Command): void {
  const command = program
    .command("record")
    .description("run the tests once, write a run file and print the top suspects")
    .usage("[options] -- <command...>")
    .argument("<command...>", "a command that runs Mocha, Jest, Vitest or node:test, such as: npm test")
    .passThroughOptions()
    .option("-o, --out <file>", "the run file, gzipped if its name ends in .gz", "faultlens-run.json.gz")
    .option("--include <glob>", "record only matching paths (repeatable)", repeated)
    .option("--exclude <glob>", "do not record matching paths (repeatable)", repeated)
    .option("--counts-only", "leave out call stacks and calls by receiver")
    .option("--no-sources", "leave out the source text")
    .option("--baseline <file>", "an earlier run; tests that already failed there are set aside")
    .option("-t, --technique <id>", "how to rank the suspects (default: combined)")
    .option("--top <n>", "how many suspects to list (default: 10)", positiveInteger);
  addScoringOptions(command).action(withBaselineKept);
}

/** The baseline is read after the run, which may by then have replaced it. */
async function withBaselineKept(command: string[], flags: RecordFlags): Promise<void> {
  const { baseline, out } = flags;
  // Refuses a mistyped path now, before the tests take their time.
  if (baseline) listFiles(baseline);
  const isReplaced = baseline && existsSync(out) && realpathSync(out) === realpathSync(baseline);
  if (!isReplaced || !statSync(out).isFile()) return recordAndRank(command, flags);

  const folder = mkdtempSync(join(tmpdir(), "faultlens-baseline-"));
  try {
    const copy = join(folder, basename(baseline));
    copyFileSync(baseline, copy);
    await recordAndRank(command, { ...flags, baseline: copy });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const shellWord = (path: string): string =>
  /^[\w./:-]+$/.test(path) ? path : process.platform === "win32" ? `"${path}"` : shellQuoted(path);

async function recordAndRank(command: string[], flags: RecordFlags): Promise<void> {
  const { record } = await import("../record/record.ts");
  const result = await record(command, flags);
  process.exitCode = result.status;
  if ("refusal" in result) return printError(result.refusal);

  const { passed, failed, skipped } = result.tests;
  const say = (line: string): void => print(`\n${printable(line)}\n`);
  say(`faultlens recorded ${passed} passed, ${failed} failed and ${skipped} skipped.`);
  if (failed === 0) {
    printWarnings(result.warnings);
    say(
      `No test failed${result.status === 0 ? "" : ", although the command did"}, so there are no suspects.`,
    );
    say(`Wrote ${result.runFile}. Give it to a later run as --baseline.`);
    return;
  }
  try {
    await printSuspects(result.runFile, {
      ...rankOptionsOf(flags),
      top: flags.top,
      baseline: flags.baseline,
    });
  } catch (error) {
    // The recording is sound even if it can't be ranked this way, and the status stays the command's.
    if (!(error instanceof FaultlensError)) throw error;
    printWarnings(result.warnings);
    printError(error.message);
  }
  const file = shellWord(result.runFile);
  say(`Wrote ${result.runFile}. Drop it on the page, or run: faultlens open ${file}`);
  print(`To rank it another way without running the tests: faultlens rank ${printable(file)}\n`);
}
