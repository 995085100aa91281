/** Decides which tests an edit can affect. */
import type { Element, Run, TestInfo } from "../../api/index.ts";
import type { FunctionNode } from "../../syntax/nodes.ts";
import { endPlace, place, startPlace } from "../../syntax/places.ts";
import { changedSources, recordedText, textOnDisk } from "../on-disk.ts";
import { type Reach, reachOfEdit, reachOfName, usesModuleWhole } from "./edited-code.ts";
import { type Fingerprints, isCode, isTestCode } from "./project-files.ts";

export interface Affected {
  tests: Set<TestInfo>;
  /** Test files to run whole, and to carry nothing over from. They may be new or deleted. */
  files: Set<string>;
  /** The failing tests that no edit reaches, which should therefore fail again. */
  unreached: TestInfo[];
}

export interface Edits {
  root: string;
  /** The paths that were added, edited or removed since the run. */
  paths: string[];
  /** The project as it was then. */
  before: Fingerprints;
}

type RecordedFunction = Element & { id: number };

/** Its message says why, and follows "Running every test, since". */
export class EveryTestNeeded extends Error {}

/** A parent that only fails with its subtest is left out: it runs with that one, and would bring all its others. */
export const failing = (tests: TestInfo[]): TestInfo[] =>
  tests.filter(({ outcome, role }) => outcome === "failed" && role !== "secondary");

class Search implements Affected {
  readonly tests = new Set<TestInfo>();
  readonly files = new Set<string>();
  readonly unreached: TestInfo[];
  readonly #followedNames = new Set<string>();
  readonly #run: Run;
  readonly #edits: Edits;
  readonly #functions: RecordedFunction[];
  readonly #allTests: TestInfo[];
  readonly #testFiles: Set<string | null>;
  readonly #sources: Set<string>;

  constructor(run: Run, edits: Edits) {
    this.#run = run;
    this.#edits = edits;
    this.#functions = run.layer("functions").map((element, id) => ({ ...element, id }));
    this.#allTests = run.tests();
    this.#testFiles = new Set(this.#allTests.map(({ file }) => file));
    this.#sources = new Set(run.summary().sources);

    const edited = changedSources(run, edits.root);
    for (const path of edits.paths) this.#addFile(path);
    for (const path of edited) this.#addSource(path);
    const isReached = (test: TestInfo): boolean => this.tests.has(test) || this.files.has(test.file ?? "");
    this.unreached = failing(this.#allTests).filter((test) => !isReached(test));
    for (const test of failing(this.#allTests)) this.#addTest(test);
    for (const test of this.#allTests) if (test.hook && test.outcome === "failed") this.#addTest(test);
    for (const path of edited) this.#ensureLoaded(path);
  }

  #addFile(path: string): void {
    const isNewTest = !this.#edits.before.has(path) && isCode(path) && isTestCode(path);
    if (this.#testFiles.has(path) || isNewTest) this.files.add(path);
    else if (!this.#sources.has(path))
      throw new EveryTestNeeded(`${path} changed, and any test may depend on it`);
  }

  #addTest(test: TestInfo): void {
    if (test.file === null) throw new EveryTestNeeded(`the file of "${test.name}" is not known`);
    // A failed hook kept other tests from running.
    if (test.hook) this.files.add(test.file);
    else this.tests.add(test);
  }

  #addSource(path: string): void {
    const text = textOnDisk(this.#edits.root, path);
    if (text === undefined) throw new EveryTestNeeded(`${path} is gone`);
    const reach = reachOfEdit(path, recordedText(this.#run, path) ?? "", text);
    this.#follow(path, reach, `the edit of ${path} may change how it loads`);
  }

  #follow(path: string, reach: Reach | undefined, doubt: string): void {
    if (!reach) throw new EveryTestNeeded(doubt);
    for (const node of reach.functions) this.#addFunction(path, node);
    for (const name of reach.names) this.#addReaders(name);
  }

  #functionsIn(path: string): RecordedFunction[] {
    return this.#functions.filter(({ file }) => file === path);
  }

  #testsThatRan(id: number): TestInfo[] {
    const { failing, passing } = this.#run.covering("functions", id);
    return [...failing, ...passing].flatMap((test) => this.#allTests[test] ?? []);
  }

  /** The functions nested in it count too, since they share its variables. */
  #addFunction(path: string, node: FunctionNode): void {
    const recorded = this.#functionsIn(path).filter(({ line, column }) => {
      const start = place(line ?? 0, column ?? 0);
      return startPlace(node) <= start && start < endPlace(node);
    });
    if (recorded.length === 0) throw new EveryTestNeeded(`the edited code in ${path} was not recorded`);
    for (const { id, name } of recorded) {
      if (this.#run.covering("functions", id).atLoad) {
        throw new EveryTestNeeded(`${name} in ${path} runs while modules load`);
      }
      for (const test of this.#testsThatRan(id)) this.#addTest(test);
    }
  }

  /** Goes by the name alone, in every file. Code that takes a module whole reads it without the name. */
  #addReaders(name: string): void {
    if (this.#followedNames.has(name)) return;
    this.#followedNames.add(name);
    const word = new RegExp(`(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`);
    const refuseWholeUse = (path: string, text: string): void => {
      if (usesModuleWhole(text)) throw new EveryTestNeeded(`${path} may read ${name} without naming it`);
    };
    for (const path of this.#sources) {
      const text = recordedText(this.#run, path) ?? "";
      refuseWholeUse(path, text);
      if (!word.test(text)) continue;
      this.#follow(path, reachOfName(path, text, name), `${path} uses ${name} while it loads`);
    }
    // What test code reads is not recorded.
    for (const path of this.#edits.before.keys()) {
      const belongsToTests = this.#testFiles.has(path) || (isCode(path) && isTestCode(path));
      const text = (belongsToTests && textOnDisk(this.#edits.root, path)) || "";
      refuseWholeUse(path, text);
      if (!word.test(text)) continue;
      if (!this.#testFiles.has(path)) throw new EveryTestNeeded(`${path} uses ${name}`);
      this.files.add(path);
    }
  }

  /** The stored run learns a file's new text only from a test that loads it. */
  #ensureLoaded(path: string): void {
    const isLoadedBy = (test: TestInfo): boolean => !this.files.has(test.file ?? "");
    let spare: TestInfo | undefined;
    for (const { id } of this.#functionsIn(path)) {
      const users = this.#testsThatRan(id);
      if (users.some((test) => this.tests.has(test) || !isLoadedBy(test))) return;
      spare ??= users[0];
    }
    if (spare) this.#addTest(spare);
  }
}

/**
 * The failing tests, those of new and changed test files, and those that ran or read what was edited.
 * Throws {@link EveryTestNeeded} when the edit may reach further than the run can tell.
 */
export const affectedTests = (run: Run, edits: Edits): Affected => new Search(run, edits);
