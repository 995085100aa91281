import { mkdtemp, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Command } from "commander";
import { replaceFile } from "../node/replace-file.ts";
import { reportPage, runName } from "../report-page.ts";
import { addInputOptions, checkNotAnInput, type InputFlags, loadSelected } from "./options.ts";
import { print, printWarnings } from "./output.ts";

const INPUTS = "files, folders or archives of coverage and results";
const EMPTY_PAGE = fileURLToPath(new URL("index.html", import.meta.url));

export function addReportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("write one self-contained page with the run inside")
    .argument("<input...>", INPUTS)
    .requiredOption("-o, --out <file>", "where to write the HTML");
  addInputOptions(command).action((inputs: string[], flags: InputFlags & { out: string }) =>
    writeReport(inputs, flags, flags.out),
  );
}

export function addOpenCommand(program: Command): void {
  const command = program
    .command("open")
    .description("open the page in the default browser, with the run inside if inputs are given")
    .argument("[input...]", INPUTS);
  addInputOptions(command).action(openPage);
}

async function writeReport(inputs: string[], flags: InputFlags, out: string): Promise<void> {
  checkNotAnInput(out, inputs, flags);
  const run = await loadSelected(inputs, flags);
  printWarnings(run.summary().warnings);
  const name = runName(basename(resolve(inputs[0] ?? "")));
  const runFile = Buffer.from(run.exportRun("run").bytes).toString("base64");
  await replaceFile(out, reportPage(await readFile(EMPTY_PAGE, "utf8"), name, runFile));
}

async function openPage(inputs: string[], flags: InputFlags): Promise<void> {
  let page = EMPTY_PAGE;
  if (inputs.length > 0) {
    // A report holds source code, so it goes into a folder that only this user can read.
    page = join(await mkdtemp(join(tmpdir(), "faultlens-")), "report.html");
    await writeReport(inputs, flags, page);
  }
  const url = pathToFileURL(page).href;
  print(`${url}\n`);
  const { default: open } = await import("open");
  // Without a browser, the printed address is all that can be offered.
  const browser = await open(url).catch(() => undefined);
  browser?.on("error", () => undefined);
}
