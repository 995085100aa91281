import { type Command, Option } from "commander";
import type { RunFormat } from "../api/index.ts";
import { replaceFile } from "../node/replace-file.ts";
import { type InputFlags, addInputOptions, checkNotAnInput, loadSelected } from "./options.ts";
import { printWarnings } from "./output.ts";

interface ExportFlags extends InputFlags {
  out: string;
  format?: RunFormat;
}

const FORMAT_OF_EXTENSION: Record<string, RunFormat> = {
  gz: "run",
  json: "run-json",
  tcm: "tcm",
  csv: "csv",
};

export function addExportCommand(program: Command): void {
  const format = new Option(
    "--format <format>",
    "what to write (default: by the file's extension, else run)",
  );
  const command = program
    .command("export")
    .description("convert inputs to a run file, TCM or a CSV matrix")
    .argument("<input...>", "files, folders or archives of coverage and results")
    .requiredOption("-o, --out <file>", "where to write")
    .addOption(format.choices(Object.values(FORMAT_OF_EXTENSION)));
  addInputOptions(command).action(exportRun);
}

async function exportRun(inputs: string[], flags: ExportFlags): Promise<void> {
  const byExtension = Object.entries(FORMAT_OF_EXTENSION).find(([end]) =>
    flags.out.toLowerCase().endsWith(`.${end}`),
  );
  const format = flags.format ?? byExtension?.[1];
  // A run file loses nothing, so shards may be merged into one of them.
  if (format === "tcm" || format === "csv") checkNotAnInput(flags.out, inputs, flags);
  const run = await loadSelected(inputs, flags);
  const { bytes, warnings } = run.exportRun(format);
  printWarnings([...run.summary().warnings, ...warnings]);
  await replaceFile(flags.out, bytes);
}
