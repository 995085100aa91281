import type { Command } from "commander";
import type { RankOptions } from "../api/index.ts";
import type { RecordOptions } from "../record/record.ts";
import type { ChangeOptions } from "../why/change.ts";
import type { Finding } from "../why/investigate.ts";
import { answered, printAnswer, shellWord } from "./answer.ts";
import {
  addRecordingOptions,
  addScoringOptions,
  positiveInteger,
  rankOptionsOf,
  repeated,
} from "./options.ts";
import { print, printError, printWarnings, printable } from "./output.ts";
import { checkBeforeTests, holdBaseline } from "./preflight.ts";
import { printRanking } from "./rank.ts";
import { describeContents } from "./sharing.ts";

interface RecordFlags extends RecordOptions, RankOptions, ChangeOptions {
  top?: number;
  baseline?: string;
}

export function addRecordCommand(program: Command): void {
  const command = program
    .command("record")
    .description("run the tests once, write a run file and answer without experiments")
    .usage("[options] -- <command...>")
    .argument("<command...>", "a command that runs the tests, such as: npm test")
    .passThroughOptions();
  addRecordingOptions(command)
    .option("--exclude <glob>", "do not record matching paths (repeatable)", repeated)
    .option("--baseline <file>", "an earlier run; tests that already failed there are set aside")
    .option("--top <n>", "how many suspects to list (default: 3, or 10 in a table)", positiveInteger)
    .option("-t, --technique <id>", "print a table ranked this way, as any of the options below does");
  addScoringOptions(command).action(recordAndAnswer);
}

const paragraph = (text: string): void => print(`\n${printable(text)}\n`);

function printSuspects(finding: Finding, flags: RecordFlags): void {
  const wantsTable = Object.values(rankOptionsOf(flags)).some((option) => option !== undefined);
  // Unlike `why`, `record` is often used where there is no change to speak of.
  const warnings = flags.since ? finding.warnings : [];
  if (!wantsTable) return printAnswer({ ...finding, warnings }, flags);
  printWarnings(warnings);
  printRanking(finding.run, flags);
}

async function recordAndAnswer(command: string[], flags: RecordFlags): Promise<void> {
  const baseline = holdBaseline(flags);
  await checkBeforeTests(flags, baseline);
  const { investigate } = await import("../why/investigate.ts");
  const finding = await investigate({
    ...flags,
    command,
    baseline,
    budget: 0,
    values: true,
    output: "inherit",
  });
  process.exitCode = finding.status;
  if ("refusal" in finding) return printError(finding.refusal);

  const { run, runFile, status } = finding;
  const outcomes = run.tests().map(({ outcome }) => outcome);
  const [passed, failed, skipped] = ["passed", "failed", "skipped"].map(
    (wanted) => outcomes.filter((outcome) => outcome === wanted).length,
  );
  paragraph(`faultlens recorded ${passed} passed, ${failed} failed and ${skipped} skipped.`);
  let advice = "";
  if (failed === 0) {
    printWarnings(run.summary().warnings);
    paragraph(`No test failed${status === 0 ? "" : ", although the command did"}, so there are no suspects.`);
    advice = "Give it to a later run as --baseline.";
  } else {
    print("\n");
    if (answered(() => printSuspects(finding, flags)))
      advice = `To explore it: faultlens open ${shellWord(runFile)}`;
  }
  const contents = describeContents(run, { sources: flags.sources, values: true });
  paragraph(`Wrote ${runFile}.${contents ? ` It ${contents}.` : ""}`);
  if (advice) print(`${printable(advice)}\n`);
}
