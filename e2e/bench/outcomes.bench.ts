/**
 * Usage: outcomes [PROJECT | BUG]...
 * Checks each outcome that experiments state for the corpus: saves the alteration, runs the plain suite, and reads
 * the runner's own report. It needs the runs that `corpus experiment` stores, and fails if any outcome is false.
 */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestInfo, Trial } from "../../pkg/generated/engine.js";
import { applied, findEdits } from "../../pkg/src/experiments/edits/find-edits.ts";
import { locator } from "../../pkg/src/experiments/source-text.ts";
import { type Bug, findBugs } from "../corpus/manifest.ts";
import { corpusFolder, replay } from "../corpus/replay.ts";
import { loadBug, storedRun } from "../corpus/runs.ts";
import { reporting } from "./recording/outcomes.ts";

/** Returns false for an undo that is no repair, whose text the run does not keep. */
function save({ patch, kind, text, places }: Trial, cwd: string): boolean {
  const git = (input: string, ...values: string[]): true =>
    !!execFileSync("git", values, { cwd, input }) || true;
  if (patch) return git(patch, "apply");
  if (kind === "undo-all") return git("", "checkout", "--quiet", "base", "--", ".");
  const [place] = places;
  if (!place || kind === "undo") return false;
  const source = readFileSync(join(cwd, place.file), "utf8");
  const isHere = (offset: number): boolean =>
    `${Object.values(locator(source)(offset))}` === `${[place.line, place.column]}`;
  const edit = findEdits(place.file, source, [place]).find(
    (it) => it.kind.id === kind && it.text === text && isHere(it.start),
  );
  if (edit) writeFileSync(join(cwd, place.file), applied(source, edit));
  return !!edit;
}

/** What the trial says that the plain run does not bear out. */
function falsehoods(bug: Bug, cwd: string, trial: Trial, tests: TestInfo[]): string[] {
  const [[program = "", ...values], take] = reporting(bug.suite, corpusFolder("report"));
  const { status } = spawnSync(program, values, { cwd, stdio: "ignore" });
  const outcomes = take();
  const reported = (outcome: RegExp) => {
    const titles = outcomes.flatMap((line) => outcome.exec(line)?.[1]?.replaceAll("\\#", "#").trim() ?? []);
    // node:test reports a test without the titles around it.
    return (id: number): boolean =>
      titles.some((title) => ` ${tests[id]!.name.trim()}`.endsWith(` ${title}`));
  };
  // A test whose file does not load is neither.
  const [fails, passes] = [reported(/^(?:fail\w+|not ok): (.*)/s), reported(/^(?:pass\w+|ok): (.*)/s)];
  const stillFailing = trial.tests.filter((id) => !trial.passing.includes(id));
  const isTest = (id: number): boolean => !tests[id]!.hook;
  return [
    ...(trial.passesSuite && status !== 0 ? ["the suite fails"] : []),
    ...trial.passing
      .filter((id) => fails(id) || (isTest(id) && !passes(id)))
      .map((id) => `${tests[id]!.name} does not pass`),
    ...[...stillFailing, ...(trial.brokenTests ?? [])]
      .filter((id) => isTest(id) && passes(id) && !fails(id))
      .map((id) => `${tests[id]!.name} passes`),
  ];
}

const totals = { bugs: 0, obstacles: 0, stated: 0, rechecked: 0, repairs: 0, passSuite: 0, false: 0 };
for (const bug of findBugs(process.argv.slice(2))) {
  const modes = (["all", "experiments"] as const).filter((mode) => existsSync(storedRun(bug, mode)));
  totals.bugs += Math.min(modes.length, 1);
  for (const mode of modes) {
    const run = await loadBug(bug, mode);
    const [{ trials = [], reruns = [], obstacles = [] }, tests] = [run.experiments()!, run.tests()];
    run.dispose();
    if (obstacles.length > 0) console.log(bug.name, mode, JSON.stringify(obstacles));
    totals.obstacles += obstacles.length;
    // Every bug of the corpus fails alone, and every time.
    const wrong = reruns
      .filter(({ passed }) => passed > 0)
      .map(({ test }) => `${tests[test]!.name} passes alone`);
    for (const trial of trials.filter(({ unconfirmed }) => !unconfirmed)) {
      totals.stated++;
      const cwd = replay(bug.suite, bug);
      if (!save(trial, cwd)) continue;
      totals.rechecked++;
      totals.repairs += Number(!!trial.patch);
      totals.passSuite += Number(trial.passesSuite);
      wrong.push(...falsehoods(bug, cwd, trial, tests).map((what) => `${trial.text}, ${what}`));
    }
    for (const what of wrong) console.log(bug.name, mode, "FALSE:", what);
    totals.false += wrong.length;
  }
}
console.log(totals);
if (totals.false > 0) process.exitCode = 1;
