import { type Command, Option } from "commander";
import { guarded } from "../api/error.ts";
import type { Level } from "../api/index.ts";
import { type InputFlags, addInputOptions, loadSelected, positiveInteger } from "./options.ts";
import { jsonLine, print, printWarnings } from "./output.ts";

interface DiagnosabilityFlags extends InputFlags {
  level: Level;
  top?: number;
  format: "table" | "json";
}

const SETS_PRINTED = 5;

export function addDiagnosabilityCommand(program: Command): void {
  const level = new Option("--level <level>", "what to tell apart").choices([
    "function",
    "statement",
    "file",
  ]);
  const format = new Option("--format <format>", "how to print the result").choices(["table", "json"]);
  const command = program
    .command("diagnosability")
    .description("say how well a suite could locate a bug, and where one more test would help most")
    .argument("<input...>", "files, folders or archives of coverage and results; no test need fail")
    .addOption(level.default("function"))
    .option("--top <n>", `how many sets to list (default: ${SETS_PRINTED}, or all for json)`, positiveInteger)
    .addOption(format.default("table"));
  addInputOptions(command).action(printDiagnosability);
}

async function printDiagnosability(inputs: string[], flags: DiagnosabilityFlags): Promise<void> {
  const { level, top, format } = flags;
  const run = await loadSelected(inputs, flags);
  printWarnings(run.summary().warnings);
  if (format === "json") print(jsonLine(run.diagnosability({ level, top })));
  else print(guarded(() => run.handle.diagnosabilityText(level, top ?? SETS_PRINTED)));
}
