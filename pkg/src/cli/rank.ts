import { type Command, Option } from "commander";
import { FaultlensError } from "../api/error.ts";
import type { RankOptions, RankingFormat } from "../api/index.ts";
import {
  type InputFlags,
  addInputOptions,
  addScoringOptions,
  loadSelected,
  positiveInteger,
  rankOptionsOf,
} from "./options.ts";
import { print, printWarnings } from "./output.ts";

export interface RankFlags extends InputFlags, RankOptions {
  top?: number;
  format?: RankingFormat;
}

const FORMATS: RankingFormat[] = ["table", "json", "csv", "markdown", "sarif"];

export function addRankCommand(program: Command): void {
  const command = program
    .command("rank")
    .description("rank code by suspicion")
    .argument("<input...>", "files, folders or archives of coverage and results")
    .option("-t, --technique <id>", "an id from `faultlens techniques`, or a formula (default: combined)")
    .option("--top <n>", "how many to list (default: 10, or all for json and csv)", positiveInteger)
    .addOption(new Option("--format <format>", "how to print the ranking").choices(FORMATS).default("table"));
  addInputOptions(addScoringOptions(command)).action(rank);
}

/** Prints the top suspects of a run file that has just been written. */
export function printSuspects(runFile: string, flags: RankFlags = {}): Promise<void> {
  return rank([runFile], { ...flags, quiet: true });
}

async function rank(inputs: string[], flags: RankFlags): Promise<void> {
  const run = await loadSelected(inputs, flags);
  const options = { ...rankOptionsOf(flags), top: flags.top };
  try {
    const { text, warnings } = run.exportRanking(flags.format ?? "table", options);
    printWarnings(warnings);
    print(text);
  } catch (error) {
    // A warning often holds the reason that nothing can be ranked, such as a pattern that matches no test.
    if (error instanceof FaultlensError && !error.usage && error.code !== "engine-stopped") {
      printWarnings(run.summary().warnings.filter(({ message }) => !error.message.includes(message)));
    }
    throw error;
  }
}
