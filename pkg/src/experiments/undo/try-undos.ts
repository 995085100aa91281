// Undoes parts of the change, down to the fewest lines that make the failing tests pass.
import type { Allowance } from "../budget.ts";
import { checkSample } from "../checks.ts";
import type { Failure, Investigation } from "../investigation.ts";
import type { Overlay } from "../lab/lab.ts";
import type { Result } from "../lab/result.ts";
import { minimise } from "../minimise.ts";
import { isScript, parses } from "../source-text.ts";
import type { Suspect } from "../suite.ts";
import { Trial } from "../trial.ts";
import { type Candidate, candidatesOf } from "./candidates.ts";
import { type Hunk, placeOf, singleLines, undone } from "./hunks.ts";

/** Parts tried before a search by halves, if undoing everything helps, and in all, if it does not. */
const MOST_PARTS = { beforeSearch: 3, inAll: 14 };
const MOST_SEARCHES = 3;

/** Characters that are worth parsing to save a millisecond of reloading. */
const PARSED_PER_MS = 100;

function groupedBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  return [...new Set(items.map(keyOf))].map((key) => items.filter((item) => keyOf(item) === key));
}

/** Each function's hunks together, since they often depend on each other, and then its likeliest alone. */
function partsOf(candidates: Candidate[]): Candidate[][] {
  const groups = groupedBy(candidates, ({ group }) => group);
  const parts = groups.flatMap((group) =>
    group.length > 1 ? [group, ...group.slice(0, 2).map((hunk) => [hunk])] : [group],
  );
  const [firstFile = []] = groupedBy(candidates, ({ file }) => file);
  const isOneGroup = firstFile.every(({ group }) => group === firstFile[0]?.group);
  return isOneGroup ? parts : parts.toSpliced(MOST_PARTS.beforeSearch, 0, firstFile);
}

function describe(hunks: Hunk[]): string {
  const lines = hunks.reduce((sum, { added, removed }) => sum + Math.max(added, removed.length), 0);
  const files = [...new Set(hunks.map(({ file }) => file))];
  if (hunks.every(({ added }) => added === 0) && hunks.length === 1)
    return `With the ${lines === 1 ? "line" : `${lines} lines`} deleted here put back`;
  if (lines === 1) return "With the change to this line undone";
  if (files.length === 1)
    return `With the change to ${hunks.length === 1 ? `these ${lines} lines` : `${lines} lines of this file`} undone`;
  return `With the change to ${lines} lines of ${files.length === 2 ? files.join(" and ") : `${files.length} files`} undone`;
}

/** Joins single lines that follow each other. */
function joined(hunks: Hunk[]): Hunk[] {
  const result: Hunk[] = [];
  for (const hunk of groupedBy(hunks, ({ file }) => file).flatMap((own) =>
    own.sort((a, b) => a.line - b.line || a.added - b.added),
  )) {
    const last = result.at(-1);
    if (last?.file !== hunk.file || last.line + last.added !== hunk.line) result.push(hunk);
    else
      result[result.length - 1] = {
        ...last,
        added: last.added + hunk.added,
        removed: [...last.removed, ...hunk.removed],
      };
  }
  return result;
}

export class UndoSearch {
  /** The hunks that each search so far has ended at. */
  readonly #blamed = new Set<Hunk>();
  readonly #results = new Map<string, Result | undefined>();

  constructor(
    private readonly investigation: Investigation,
    private readonly failure: Failure,
    private readonly goOn: Allowance,
  ) {}

  async run(suspects: Suspect[]): Promise<void> {
    const all = candidatesOf(this.investigation.suite, this.failure.samples, suspects);
    const [code, testCode] = [all.filter((hunk) => !hunk.isTestCode), all.filter((hunk) => hunk.isTestCode)];
    const withoutCode = await this.#try(code);
    // What was never read can't matter. If the old code fails to load, it is not known what would be read.
    const isRead = ({ file }: Hunk): boolean =>
      !withoutCode || !this.#hasRun(withoutCode) || withoutCode.served.includes(file);
    const read = code.filter(isRead);
    const codeIsToBlame = this.#helps(withoutCode);
    if (codeIsToBlame) this.#keep(read, withoutCode, "undo-all");

    const likely = read.filter(
      ({ isReached, file }) =>
        isReached || !isScript(file) || this.investigation.suite.elements("functions", file).length === 0,
    );
    const parts = partsOf(likely);
    await this.#tryParts(parts.splice(0, codeIsToBlame ? MOST_PARTS.beforeSearch : MOST_PARTS.inAll));
    if (codeIsToBlame) await this.#search(read);
    if (codeIsToBlame) await this.#tryParts(parts.slice(0, MOST_PARTS.inAll));
    if (codeIsToBlame || this.#blamed.size > 0) return;

    const withoutTests = await this.#try(testCode);
    const readTests = testCode.filter(({ file }) => withoutTests?.served.includes(file));
    if (this.#helps(withoutTests)) return this.#cutDown(readTests);
    const everything = [...read, ...readTests];
    const withoutAll =
      read.length > 0 && readTests.length > 0
        ? await this.#try(everything)
        : read.length > 0
          ? withoutCode
          : withoutTests;
    // A test that is new does not exist once everything is undone. The old code can still show that it fails there too.
    if (withoutAll && this.#hasRun(withoutAll)) this.#keep(everything, withoutAll, "undo-all");
    else if (withoutCode && this.#hasRun(withoutCode)) this.#keep(read, withoutCode, "undo-all");
    if (this.#helps(withoutAll)) await this.#cutDown(everything);
  }

  get #isDone(): boolean {
    const isRepair = (trial: Trial): boolean =>
      trial.failure === this.failure && trial.alteration.kind === "undo" && trial.isPromising;
    return !this.goOn() || this.investigation.trials.some(isRepair);
  }

  /**
   * An undo may pass the failing tests by wrecking the code, as when they expect it to throw. Then the search is
   * made again without those hunks, or else without their files.
   */
  async #search(candidates: Candidate[]): Promise<void> {
    for (let n = 0; n < MOST_SEARCHES && !this.#isDone; n++) {
      const blamed = [...this.#blamed];
      const withoutHunks = candidates.filter((hunk) => !this.#blamed.has(hunk));
      const withoutFiles = candidates.filter((hunk) => !blamed.some(({ file }) => file === hunk.file));
      if (this.#helps(await this.#try(withoutHunks))) await this.#cutDown(withoutHunks);
      else if (this.#helps(await this.#try(withoutFiles))) await this.#cutDown(withoutFiles);
      else return;
    }
  }

  async #tryParts(parts: Candidate[][]): Promise<void> {
    for (const part of parts) {
      if (this.#isDone) return;
      if (part.some((hunk) => this.#blamed.has(hunk))) continue;
      const result = await this.#try(part);
      if (this.#helps(result)) await this.#cutDown(part);
      else if (result && this.#hasRun(result)) this.#keep(part, result, "undo");
    }
  }

  /** Cuts hunks that help down to the fewest, and then those to the fewest lines. */
  async #cutDown(candidates: Candidate[]): Promise<void> {
    const { failure, goOn } = this;
    const whole = await this.#try(candidates);
    const mended = whole ? failure.mendedIn(whole) : [];
    const stillHelps = async (hunks: Hunk[]): Promise<boolean> => {
      const result = await this.#try(hunks);
      return mended.every((test) => result?.passed(test));
    };
    const hunks = await minimise<Hunk>(candidates, stillHelps, goOn);
    for (const hunk of hunks.items) this.#blamed.add(hunk);
    const lines = hunks.items.flatMap((hunk) => singleLines(hunk, this.#text(hunk.file)));
    const canSplit = hunks.minimal && lines.length > 0 && goOn() && (await stillHelps(lines));
    const fewest = canSplit ? await minimise(lines, stillHelps, goOn) : hunks;

    const trial = await this.#check(fewest.items, candidates);
    if (trial) trial.minimal = fewest.minimal && canSplit;
    if (!trial?.broken.length || !goOn()) return;

    // The lines that were left out may be there for the other tests. Whole hunks, then whole functions, keep them.
    const groups = new Set(candidates.filter((hunk) => hunks.items.includes(hunk)).map(({ group }) => group));
    const seen = new Set([this.#keyOf(fewest.items)]);
    for (const wider of [hunks.items, candidates.filter(({ group }) => groups.has(group))]) {
      if (seen.has(this.#keyOf(wider)) || !goOn()) continue;
      seen.add(this.#keyOf(wider));
      if ((await this.#check(wider, candidates))?.isPromising) return;
    }
  }

  /** Keeps an undo that helps, and runs other tests under it. */
  async #check(hunks: Hunk[], candidates: Candidate[]): Promise<Trial | undefined> {
    const { investigation } = this;
    const result = await this.#try(hunks);
    const trial = result && this.#keep(hunks, result, "undo");
    if (!trial) return undefined;
    trial.alteration.mayRepair = !hunks.some(({ file }) =>
      candidates.some((hunk) => hunk.isTestCode && hunk.file === file),
    );
    investigation.say("Checking the tests that passed");
    await checkSample(investigation, [trial], investigation.budget.share(0.3));
    return trial;
  }

  #keyOf(hunks: Hunk[]): string {
    return JSON.stringify([...this.#overlayOf(hunks)].sort());
  }

  #text(file: string): string {
    return this.investigation.suite.text(file) ?? "";
  }

  #overlayOf(hunks: Hunk[]): Overlay {
    return new Map(
      groupedBy(hunks, ({ file }) => file).map((own) => {
        const file = own[0]?.file ?? "";
        return [file, undone(this.#text(file), own)];
      }),
    );
  }

  #helps(result: Result | undefined): result is Result {
    return !!result && this.failure.mendedIn(result).length > 0;
  }

  /** Code that does not even load says nothing about the failure. */
  #hasRun(result: Result): boolean {
    return (
      result.served.length > 0 && !result.isVoid && this.failure.samples.some((test) => result.ran(test))
    );
  }

  /** Returns nothing if there is nothing to undo, or if the result would not parse. */
  async #try(hunks: Hunk[]): Promise<Result | undefined> {
    const { investigation, failure } = this;
    const overlay = this.#overlayOf(hunks);
    const key = this.#keyOf(hunks);
    if (hunks.length === 0 || this.#results.has(key)) return this.#results.get(key);
    investigation.say("Undoing parts of the change");
    // Parsing a large file takes as long as a quick reload, which shows a syntax error too.
    const { reloadMs } = investigation.lab.costs;
    const isWellFormed = [...overlay].every(
      ([file, text]) =>
        text.length > PARSED_PER_MS * reloadMs || parses(file, text) || !parses(file, this.#text(file)),
    );
    const attempt = {
      tests: failure.toRun,
      overlay,
      isEdit: true,
      fresh: "modules",
      usual: failure.control,
    } as const;
    const result = isWellFormed ? await investigation.experiment(attempt) : undefined;
    this.#results.set(key, result);
    return result;
  }

  #keep(hunks: Hunk[], result: Result, kind: "undo" | "undo-all"): Trial | undefined {
    const { suite, trials } = this.investigation;
    const served = joined(hunks.filter(({ file }) => result.served.includes(file)));
    if (served.length === 0) return undefined;
    const places = served.map((hunk) => placeOf(hunk, this.#text(hunk.file)));
    const alteration =
      kind === "undo"
        ? { kind, places, text: describe(served), files: () => this.#overlayOf(served), mayRepair: true }
        : { kind, places, text: "With the whole change undone", mayRepair: false };
    const trial = new Trial(alteration, this.failure, suite).note(
      this.failure.samples.filter((test) => result.ran(test)),
      result,
    );
    trials.push(trial);
    return trial;
  }
}
