// Runs a test command once under the recorder, and writes its run file.
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Warning } from "../api/index.ts";
import { Recording } from "./assemble/recording.ts";
import { openCache } from "./launch/cache.ts";
import { type Exit, runCommand } from "./launch/command.ts";
import { recordingEnvironment } from "./launch/environment.ts";
import { filePatterns } from "./launch/file-patterns.ts";
import type { Outcome } from "./protocol.ts";
import type { Settings } from "./settings.ts";

export interface RecordOptions {
  out: string;
  include?: string[];
  exclude?: string[];
  countsOnly?: boolean;
  sources: boolean;
}

export type RecordResult =
  | { status: number; refusal: string }
  | { status: number; runFile: string; tests: Record<Outcome, number>; warnings: Warning[] };

const bundle = (name: string): string => fileURLToPath(new URL(`./record/${name}`, import.meta.url));

/** The working directory, or the folder above it that a package manager would run its script in. */
function projectRoot([program = ""]: string[]): string {
  const start = realpathSync(process.cwd());
  if (!/^(npm|pnpm|yarn)\b/.test(basename(program))) return start;
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, "package.json"))) return folder;
  }
  return start;
}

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

function whyNotStarted(error: NodeJS.ErrnoException, [program = ""]: string[]): string {
  if (error.code !== "ENOENT") return error.message;
  const advice = `. No shell reads it: leave out the quotes, set variables before faultlens, or use sh -c "..."`;
  return `there is no such command${/[\s=]/.test(program) ? advice : ""}`;
}

function whyEmpty({ tests, elements, warnings }: Recording, { root }: Settings): string | undefined {
  if (tests.every(({ outcome }) => outcome === "skipped")) {
    return (
      "no test ran. The command must run Mocha, Jest (27 or later, with jest-circus), Vitest or node:test in " +
      "Node.js on this machine, and pass its environment on. If the runner stopped with an error, that is shown above."
    );
  }
  if (elements.sources.size > 0) return undefined;
  const advice = `the tests loaded none of the chosen code in ${root}. Test files and node_modules are left out unless --include names them.`;
  return [advice, ...warnings.map(({ message }) => message)].join(" ");
}

async function save(
  settings: Settings,
  { status, cancelled }: Exit,
  options: RecordOptions,
): Promise<RecordResult> {
  const recording = new Recording(settings);
  const reason = whyEmpty(recording, settings);
  if (reason) return { status: status || 1, refusal: `Nothing was recorded: ${reason}` };

  const { out } = options;
  const runFile = cancelled && existsSync(out) ? join(dirname(out), `partial-${basename(out)}`) : out;
  await recording.write(runFile, options);
  const tests = { passed: 0, failed: 0, skipped: 0 };
  for (const { outcome } of recording.tests) tests[outcome]++;
  return { status, runFile, tests, warnings: recording.warnings };
}

export async function record(command: string[], options: RecordOptions): Promise<RecordResult> {
  const obstacle = whyUnwritable(options.out);
  if (obstacle) return { status: 1, refusal: `Can't write ${options.out}: ${obstacle}.` };

  const root = projectRoot(command);
  const journalFolder = mkdtempSync(resolve(tmpdir(), "faultlens-record-"));
  try {
    const settings: Settings = {
      root,
      journalFolder,
      cacheFolder: openCache(root, bundle("instrument.cjs"), journalFolder),
      traces: !options.countsOnly,
      files: filePatterns(root, options.include ?? [], options.exclude ?? []),
    };
    const exit = await runCommand(command, recordingEnvironment(settings, bundle("preload.cjs"))).catch(
      (error: Error) => whyNotStarted(error, command),
    );
    if (typeof exit === "string") return { status: 127, refusal: `Can't run "${command[0]}": ${exit}.` };
    return await save(settings, exit, options);
  } finally {
    rmSync(journalFolder, { recursive: true, force: true, maxRetries: 3 });
  }
}
