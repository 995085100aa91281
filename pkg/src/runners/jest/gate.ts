// jest-circus walks a file's blocks one by one. An empty block serves as a gate: there it waits, and each
// job adds pruned copies of the real blocks, and a new gate, for it to walk next.
import { types } from "node:util";
import type { TestResult } from "../../../generated/engine.js";
import type { Deadline } from "../../harness/agent/deadline.ts";
import { type Choice, messageOf } from "../rerunner.ts";
import type { Block, Body, CircusEvent, CircusState, Test } from "./internals.ts";

const MATCHERS = Symbol.for("$$jest-matchers-object");

const titleOf = ({ name, parent }: Block | Test): string =>
  parent?.parent ? `${titleOf(parent)} ${name}` : name;

/** Jest goes by a function's length to tell whether it takes `done`. */
function withDeadline(body: Body, deadline: Deadline): Body {
  if (types.isGeneratorFunction(body)) return body;
  if (body.length > 0) {
    return function (done) {
      if (deadline.isPast) return done?.(new Error("skipped"));
      deadline.nextTest();
      let isDone = false;
      deadline.whenPast((error) => isDone || done?.(error));
      const finish = (error?: unknown): void => ((isDone = true), done?.(error));
      return body.call(this, Object.assign(finish, done));
    };
  }
  return function () {
    if (deadline.isPast) throw new Error("skipped");
    deadline.nextTest();
    const result = body.call(this) as PromiseLike<unknown> | undefined;
    return typeof result?.then === "function" ? deadline.race(result) : result;
  };
}

function pruned(children: Block["children"], choice: Choice, deadline: Deadline): Block["children"] {
  return children.flatMap((child): Block["children"] => {
    if (child.type === "test") {
      const fn = child.fn && withDeadline(child.fn, deadline);
      return choice.has(titleOf(child)) ? [{ ...child, errors: [...child.errors], fn }] : [];
    }
    const inner = pruned(child.children, choice, deadline);
    return inner.length > 0 ? [{ ...child, children: inner }] : [];
  });
}

function runInTurn({ children }: Block): void {
  for (const child of children) {
    if (child.type === "test") child.concurrent = false;
    else runInTurn(child);
  }
}

export class GatedFile {
  #root?: Block;
  #blocks: Block["children"] = [];
  #gate?: Block;
  #realm: object = {};
  #results: TestResult[] = [];
  /** By `test_done`, Jest has replaced an error of node:assert with other text. */
  readonly #thrown = new WeakMap<Test, unknown>();
  #ended?: Promise<void>;
  #arrive = (): void => undefined;
  #release = (): void => undefined;

  /** Resolves at the first gate, when the file has loaded and its top-level `beforeAll` hooks have run. */
  async open(start: () => Promise<void>): Promise<void> {
    await this.#untilGate(() => (this.#ended = start()));
    if (!this.#root) throw new Error("The test file failed to load.");
  }

  async run(choice: Choice, deadline: Deadline): Promise<TestResult[]> {
    if (!this.#root) return [];
    this.#results = [];
    // Snapshots are numbered within each test.
    const matchers = Reflect.get(this.#realm, MATCHERS) as
      { state?: { snapshotState?: { clear(): void } } } | undefined;
    matchers?.state?.snapshotState?.clear();
    this.#root.children.push(...pruned(this.#blocks, choice, deadline), this.#newGate(this.#root));
    await this.#untilGate(this.#release);
    return this.#results;
  }

  async close(): Promise<void> {
    this.#root?.children.splice(0);
    this.#release();
    await this.#ended;
  }

  async handle(
    { name, test, hook, describeBlock, error }: CircusEvent,
    state: CircusState,
    realm: object,
  ): Promise<void> {
    if (name === "run_start") {
      const root = (this.#root = state.rootDescribeBlock);
      this.#realm = realm;
      this.#blocks = [...root.children];
      runInTurn(root);
      // Jest runs a block's hooks only if it has tests, so the real ones stay until the first gate.
      root.children.unshift(this.#newGate(root));
    } else if (name === "run_describe_start" && describeBlock === this.#gate) {
      if (this.#root?.children[0] === describeBlock) this.#root?.children.splice(1);
      await new Promise<void>((release) => {
        this.#release = release;
        this.#arrive();
      });
    } else if (name.endsWith("_failure") && test) {
      if (!this.#thrown.has(test)) this.#thrown.set(test, error);
    } else if (name === "test_done" && test) {
      const first = this.#thrown.get(test) ?? test.errors.flat()[0];
      this.#results.push({
        name: titleOf(test),
        error: test.errors.length > 0 ? messageOf(first) : undefined,
      });
    } else if (name === "test_retry" && test) {
      this.#thrown.delete(test);
      this.#results = this.#results.filter((result) => result.name !== titleOf(test));
    } else if (name === "hook_failure" && hook?.type === "afterAll") {
      this.#results.push({ name: '"afterAll" hook', error: messageOf(error) });
    }
  }

  #newGate(parent: Block): Block {
    return (this.#gate = {
      type: "describeBlock",
      name: "",
      parent,
      hooks: [],
      children: [],
      ...{ tests: [] },
    });
  }

  async #untilGate(go: () => unknown): Promise<void> {
    const arrived = new Promise<void>((arrive) => (this.#arrive = arrive));
    go();
    await Promise.race([arrived, this.#ended]);
  }
}
