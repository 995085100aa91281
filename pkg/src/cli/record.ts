import type { Command } from "commander";
import { FaultlensError } from "../api/error.ts";
import type { RankOptions } from "../api/index.ts";
import type { RecordOptions } from "../record/record.ts";
import { addScoringOptions, positiveInteger, rankOptionsOf, repeated } from "./options.ts";
import { inert, printError, printWarnings } from "./output.ts";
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
  addScoringOptions(command).action(recordAndRank);
}

async function recordAndRank(command: string[], flags: RecordFlags): Promise<void> {
  const { record } = await import("../record/record.ts");
  const result = await record(command, flags);
  process.exitCode = result.status;
  if ("refusal" in result) return printError(result.refusal);

  const { passed, failed, skipped } = result.tests;
  const say = (line: string): boolean => process.stdout.write(`\n${inert(line)}\n`);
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
  say(`Wrote ${result.runFile}. Drop it on the page, or run: faultlens open ${result.runFile}`);
}
