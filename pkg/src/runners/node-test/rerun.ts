// node:test: top-level tests are set aside as they are defined, and defined again whenever a job wants them.
import { AsyncResource } from "node:async_hooks";
import { ChildProcess } from "node:child_process";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import timers from "node:timers/promises";
import { intercept, whenAssigned } from "../../record/runtime/intercept.ts";
import type { TestResult } from "../../../generated/engine.js";
import type { Job } from "../../harness/protocol.ts";
import type { Session } from "../../harness/agent/session.ts";
import type { Deadline } from "../../harness/agent/deadline.ts";
import { type Choice, type Driver, type Live, type Rerunner, messageOf } from "../rerunner.ts";
import { mask } from "../../secrets/index.ts";
import { RequiredModules } from "../required-modules.ts";
import { type Definition, RERUN_MARK, type Test } from "./internals.ts";

/** How long to wait for a test that the file has yet to define, as after a top-level `await`. */
const DEFINITION_WAIT_MS = 1000;
/** What node:test says of a test that can never end. */
const STUCK = "Promise resolution is still pending but the event loop has already resolved";
/** Flags that a fresh process has no use for, or that would make it skip tests. */
const REPORT_FLAG = /^--(test-(reporter|coverage|rerun)[a-z-]*|experimental-test-coverage|watch)(=|$)/;
/** Those and the flags that choose tests. The rest, such as those that allow module mocks, stay in a live process. */
const RUNNER_FLAG =
  /^--(test(-(?!timeout)[a-z-]+)?|experimental-test-(coverage|isolation|tag-filter)|watch)(=|$)/;

const SEED_FLAG = "--test-random-seed";

// Taken before any test can fake them.
const { setImmediate: nextTurn, setTimeout: sleep } = timers;

const titleOf = (test: Test): string =>
  test.parent?.parent ? `${titleOf(test.parent)} ${test.name}` : test.name;

function whenTestIsMade(found: (test: Test) => void): void {
  whenAssigned<Test>(AsyncResource.prototype, RERUN_MARK, (test) => {
    if (typeof test.createSubtest === "function" && !/^(FileTest|TestHook)$/.test(test.constructor.name))
      found(test);
  });
}

/** Its title, as node:test works it out from the arguments. */
function nameIn([, ...values]: Definition): string {
  const [name, ...rest] = values.slice(0, 3);
  const options = [name, ...rest].find((value) => value && typeof value === "object") as
    { name?: string } | undefined;
  const body = [name, ...rest].find((value) => typeof value === "function");
  return options?.name || (typeof name === "string" && name) || body?.name || "<anonymous>";
}

/** Takes the place of a test that is not wanted. Even a skipped one is too slow where there are hundreds. */
const standIn = (parent: Test): Test =>
  Object.assign(Object.create(parent) as Test, { start: async () => undefined });

function cancel(test: Test, error: Error): void {
  test.fail(error);
  test.abortController.abort();
}

class NodeTestDriver implements Driver {
  readonly endsStuckTests = true;
  /** Tests of this job that have not ended, outermost first. */
  readonly #unfinished = new Set<Test>();
  #definitions: Definition[] = [];
  /** Tests that run because they are wanted, with all that is within them. */
  readonly #wanted = new WeakSet<Test>();
  /** Tests that a wanted one is within. */
  readonly #needed = new WeakSet<Test>();
  #replaying = false;
  #job?: { choice: Choice; deadline: Deadline; results: TestResult[]; missing: Set<string | undefined> };

  /** Known once the first file has loaded. */
  modules?: RequiredModules;

  constructor(
    private readonly root: Test,
    private readonly session: Session,
  ) {
    // The root runs the file's `after` hooks as soon as no test is left.
    intercept(root, "run", async () => undefined);
    intercept(root, "createSubtest", (proceed, definition) => {
      if (this.#replaying) return proceed();
      this.#definitions.push(definition);
      return standIn(root);
    });
  }

  canLoad(job: Job): boolean {
    return !!this.modules?.canServe(job);
  }

  async load(job: Job): Promise<void> {
    this.#definitions = [];
    this.modules?.forget(job);
    this.modules?.load(job.file);
    await nextTurn();
  }

  async unload(): Promise<void> {
    const { root } = this;
    await root.runHook("after", root.getRunArgs()).catch(() => undefined);
    for (const [name, hooks] of Object.entries(root.hooks))
      Reflect.set(root.hooks, name, Array.isArray(hooks) ? [] : 0);
  }

  watch(test: Test): void {
    const job = this.#job;
    if (!job) return;
    const { choice, deadline, results, missing } = job;
    const name = titleOf(test);
    if (choice.has(name) || this.#wanted.has(test.parent ?? test)) this.#wanted.add(test);
    if (missing.delete(mask(name)))
      for (let outer: Test | null = test; outer; outer = outer.parent) this.#needed.add(outer);
    // Its title starts a wanted one, and yet that one is not within it.
    const isStray = (): boolean => !this.#wanted.has(test) && !this.#needed.has(test);
    intercept(test, "createSubtest", (proceed, definition) => {
      const isWanted = this.#wanted.has(test) || choice.reaches(`${name} ${nameIn(definition)}`);
      return isWanted && !deadline.isPast ? proceed() : standIn(test);
    });
    deadline.whenPast((error) => cancel(test, error));
    intercept(test, "run", (proceed) => {
      if (missing.size === 0 && isStray()) Object.assign(test, { skipped: true, fn: () => undefined });
      this.#unfinished.add(test);
      return proceed();
    });
    intercept(test, "postRun", (proceed) => {
      proceed();
      this.#unfinished.delete(test);
      deadline.nextTest();
      if (test.skipped || test.isTodo) return;
      if (isStray()) for (const log of [this.session.calls, this.session.steps]) log.take();
      const { error } = test;
      // Subtests have results of their own.
      const passed = test.passed || error?.failureType === "subtestsFailed";
      if (!passed || test.reportedType !== "suite")
        results.push({ name, error: passed ? undefined : messageOf(error?.cause ?? error) });
    });
  }

  async run(choice: Choice, deadline: Deadline): Promise<TestResult[]> {
    const missing = new Set(this.session.job.tests.map(({ name }) => name));
    const wanted = (): Definition[] => {
      const exact = this.#definitions.filter((definition) => choice.has(nameIn(definition)));
      const isAll = new Set(exact.map(nameIn)).size === missing.size;
      return isAll ? exact : this.#definitions.filter((definition) => choice.reaches(nameIn(definition)));
    };
    for (let waited = 0; wanted().length === 0 && waited < DEFINITION_WAIT_MS; waited += 10) await sleep(10);
    const results: TestResult[] = [];
    this.#job = { choice, deadline, results, missing };
    // node:test's own listener would end the whole file.
    process.removeAllListeners("beforeExit").on("beforeExit", () => this.#cancelInnermost());
    for (const definition of wanted()) {
      if (deadline.isPast) break;
      this.#replaying = true;
      const test = this.root.createSubtest(...definition);
      this.#replaying = false;
      await test.start();
    }
    this.#job = undefined;
    return results;
  }

  #cancelInnermost(): void {
    const test = [...this.#unfinished].at(-1);
    if (!test) return;
    this.#unfinished.delete(test);
    // The extra turn makes Node look again, in case another test is stuck too.
    void nextTurn().then(() => cancel(test, new Error(STUCK)));
  }
}

/** A word of Node.js's own arguments that is no flag is the value of the one before. */
const without = (flag: RegExp, execArgv: string[]): string[] =>
  execArgv.filter((word, index) => !flag.test(word.startsWith("-") ? word : (execArgv[index - 1] ?? "")));

const live: Live = {
  waitsToLoad: false,

  // A file that the command names and that defines no test is there to load the others.
  entryOf(file, { argv, cwd }, testFiles) {
    const named = argv.map((path) => resolve(cwd, path));
    const isLoader = (path: string): boolean =>
      !testFiles.has(path) && !!statSync(path, { throwIfNoEntry: false })?.isFile();
    return named.includes(file) ? file : (named.find(isLoader) ?? file);
  },

  commandLine: ({ execArgv }, { file }) => ({ execArgv: without(RUNNER_FLAG, execArgv), argv: [file] }),

  takeOver(session, serve) {
    let driver: NodeTestDriver | undefined;
    whenTestIsMade(async (test) => {
      if (driver) return driver.watch(test);
      driver = new NodeTestDriver(test, session);
      await nextTurn();
      // Tests that are made from now on report to no one.
      test.reporter = new Proxy({}, { get: () => () => undefined });
      driver.modules = new RequiredModules(session.settings.root, session.job);
      await serve(driver);
      process.exit();
    });
  },
};

export const nodeTest: Rerunner = {
  name: "node:test",
  version: `of Node.js ${process.versions.node}`,

  recognise(found) {
    const { execArgv } = process;
    if (!execArgv.includes("--test")) return whenTestIsMade((test) => test.parent && found());
    found();
    if (!execArgv.includes("--test-randomize") || execArgv.some((flag) => flag.startsWith(SEED_FLAG))) return;
    // The seed that the runner has chosen shows only in the arguments of the processes for its files.
    let seed: string | undefined;
    intercept(
      ChildProcess.prototype as unknown as { spawn(options: { args: string[] }): void },
      "spawn",
      (proceed, [{ args }]) => {
        if (!seed && (seed = args.find((flag) => flag.startsWith(SEED_FLAG)))) found({ execArgv: [seed] });
        return proceed();
      },
    );
  },

  commandLine: ({ execArgv }) => ({ execArgv: without(REPORT_FLAG, execArgv) }),
  live,
};
