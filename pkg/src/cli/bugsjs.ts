import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import { REVISIONS, type Revision, checkout } from "../bugsjs/checkout.ts";
import { type Workplace, recordTests, runTests } from "../bugsjs/commands.ts";
import { DatasetBug, notInDataset } from "../bugsjs/dataset.ts";
import { describe } from "../bugsjs/info.ts";
import { positiveInteger } from "./options.ts";
import { print, printNote, printable } from "./output.ts";

interface BugFlags {
  project: string;
  bug: number;
  dataset: string;
}

interface CheckoutFlags extends BugFlags {
  revision: Revision;
  out: string;
  repo?: string;
}

type TestFlags = CheckoutFlags & { install: boolean };

export function addBugsjsCommand(program: Command): void {
  const bugsjs = program.command("bugsjs").description("work with the bugs of the BugsJS benchmark");
  const add = (name: string, description: string, needsCode = true): Command => {
    const revision = new Option("-v, --revision <revision>", "which state of the code").choices(
      Object.keys(REVISIONS),
    );
    const folder = new Option("-o, --out <folder>", "where the project's clone is, or goes");
    const repository = new Option("--repo <url>", "what to clone (default: the URL in Projects.csv)");
    // `info` accepts these too, so that one set of arguments serves all four commands.
    return bugsjs
      .command(name)
      .description(description)
      .requiredOption("-p, --project <name>", "a project in Projects.csv")
      .requiredOption("-b, --bug <id>", "the bug's number", positiveInteger)
      .addOption(revision.makeOptionMandatory(needsCode).hideHelp(!needsCode))
      .addOption(folder.makeOptionMandatory(needsCode).hideHelp(!needsCode))
      .addOption(repository.hideHelp(!needsCode))
      .option("--dataset <folder>", "a copy of BugsJS/bug-dataset", ".");
  };
  const addRunning = (name: string, description: string): Command =>
    add(name, description).option("--no-install", "do not run `npm install` when node_modules is missing");

  add("info", "print what the benchmark knows of a bug", false)
    .option("--catalog <file>", "bugsjs-bugs.json (default: the one in the dataset's folder, if any)")
    .action(printInfo);
  add("checkout", "clone the project at one revision of a bug").action((flags: CheckoutFlags) => {
    print(`${printable(checkedOut(bugOf(flags), flags))}\n`);
  });
  addRunning("test", "check out, then run the bug's test and coverage commands").action(
    (flags: TestFlags) => {
      process.exitCode = runTests(workplace(bugOf(flags), flags));
    },
  );
  addRunning("per-test", "check out, then run the bug's tests under `faultlens record`")
    .option("--run-file <file>", "where to write the run (default: PROJECT-ID.json.gz in the clone)")
    .action((flags: TestFlags & { runFile?: string }) => {
      const bug = bugOf(flags);
      process.exitCode = recordTests(
        workplace(bug, flags),
        flags.runFile ?? join(flags.out, `${bug.name}.json.gz`),
      );
    });
}

function bugOf({ dataset, project, bug }: BugFlags): DatasetBug {
  return new DatasetBug(dataset, project, bug);
}

function printInfo(flags: BugFlags & { catalog?: string }): void {
  const beside = join(flags.dataset, "bugsjs-bugs.json");
  print(describe(bugOf(flags), flags.catalog ?? (existsSync(beside) ? beside : undefined)));
}

function checkedOut(bug: DatasetBug, { revision, out, repo }: CheckoutFlags): string {
  return `${out} is at ${checkout(bug, revision, out, repo)} of ${bug.project}.`;
}

/** The commands are looked up first, so that nothing is cloned in vain. */
function workplace(bug: DatasetBug, flags: TestFlags): Workplace {
  const commands = bug.row("commands");
  if (!commands) throw bug.lacking("commands");
  if (!commands["Test command"]) throw notInDataset(`The dataset has no test command for ${bug.name}.`);
  printNote("checkout", checkedOut(bug, flags));
  return { folder: flags.out, commands, install: flags.install };
}
