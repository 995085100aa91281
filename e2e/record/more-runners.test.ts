// Jasmine, AVA, tape and QUnit, each with the features that its manual describes.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { NEWEST, otherVersions } from "./installed.ts";
import { project, record, runTests } from "./project.ts";
import { summaryOf } from "./run-file.ts";

const NAMES = "setUp each tearDown one two three".split(" ");
const SOURCES = {
  "src/lib.js": `${NAMES.map((name) => `exports.${name} = function ${name}() { return 1; };`).join("\n")}
exports.boom = function boom() { throw new Error("boom"); };`,
  "src/slow.mjs": "export async function slow(ms) { await new Promise((wake) => setTimeout(wake, ms)); }",
};
const LIB = `const lib = require("../src/lib.js");`;

interface Case {
  command: string[];
  head: string;
  body: string;
  /** Each test's outcome and the functions that count for it. */
  expected: Record<string, string>;
  /** The line of the body that defines "fails", and its error. */
  failure: [line: number, message: RegExp];
  chosen: string;
}

const CASES: Record<string, Case> = {
  Jasmine: {
    command: ["jasmine", "--random=false", "test/*.js"],
    head: "jasmine.getEnv().clearReporters();",
    body: `describe("a", () => {
      beforeAll(() => void lib.setUp()); beforeEach(() => void lib.each());
      it("passes", async () => { await null; expect(lib.one()).toBe(1); });
      it("fails", () => expect(lib.two()).toBe(2));
      xit("is off", () => {}); it("is pending", () => pending());
      describe("inner", () => { it("throws", () => lib.boom()); });
    });
    describe("blocked", () => { beforeAll(() => lib.boom()); it("test", () => void lib.one()); });
    describe("late", () => { afterAll(() => lib.tearDown() + lib.boom()); it("test", () => void lib.three()); });`,
    expected: {
      "a passes": "passed: each one setUp",
      "a fails": "failed: each setUp two",
      "a is off": "skipped:",
      "a is pending": "skipped:",
      "a inner throws": "failed: boom each setUp",
      'blocked "beforeAll" hook': "failed: boom",
      "blocked test": "skipped:",
      "late test": "passed: three",
      'late "afterAll" hook': "failed: boom tearDown",
    },
    failure: [4, /Expected 1 to be 2/],
    chosen: "a fails",
  },
  AVA: {
    command: ["ava", "--timeout=2m"],
    head: `const { default: test = require("ava") } = require("ava"), { execFile } = require("node:child_process");`,
    body: `test.before(() => void lib.setUp()); test.beforeEach(() => void lib.each());
      let meet; const met = new Promise((done) => { meet = done; });
      test("passes", async (t) => { await met; t.is(lib.one(), 1); });
      test("fails", async (t) => { await new Promise(setImmediate); meet(); t.is(lib.two(), 2); });
      const child = test.macro(async (t, name) => { await new Promise((done) => execFile("node", ["-e", \`require("./src/lib.js").\${name}()\`], done)); t.pass(); });
      test("starts one", child, "one"); test("starts three", child, "three");
      test.serial("throws", () => lib.boom());
      test.skip("is off", () => {}); test.failing("is known", () => lib.boom());
      test.after.always(() => lib.tearDown() + lib.boom());`,
    expected: {
      passes: "passed: each one setUp",
      fails: "failed: each setUp two",
      "starts one": "passed: each one setUp",
      "starts three": "passed: each setUp three",
      throws: "failed: boom each setUp",
      "is off": "skipped:",
      "is known": "skipped:",
      '"after" hook': "failed: boom setUp tearDown",
    },
    failure: [4, /- 1\n\+ 2/],
    chosen: "fails",
  },
  tape: {
    command: ["tape", "test/*.js"],
    head: `const test = require("tape");`,
    body: `test("passes", async (t) => { t.teardown(lib.tearDown); t.equal(lib.one(), 1); });
      test("a", (t) => { lib.setUp();
        t.test("fails", (t) => { t.plan(1); setTimeout(() => t.equal(lib.two(), 2)); });
        t.test("passes", (t) => { t.ok(lib.three()); t.end(); });
      });
      test.skip("is off", () => {}); test("is to do", { todo: true }, (t) => { t.fail(); t.end(); });
      test("rejects", async () => lib.boom());
      test("throws", () => lib.one() + lib.boom());`,
    expected: {
      passes: "passed: one tearDown",
      "a fails": "failed: setUp two",
      "a passes": "passed: setUp three",
      "is off": "skipped:",
      "is to do": "skipped:",
      rejects: "failed: boom",
      throws: "failed: boom one",
    },
    failure: [3, /should be strictly equal/],
    chosen: "a fails",
  },
  QUnit: {
    command: ["qunit"],
    head: "",
    body: `QUnit.module("a", (hooks) => {
      hooks.before(() => void lib.setUp()); hooks.beforeEach(() => void lib.each());
      QUnit.test("passes", async (assert) => assert.equal(lib.one(), 1));
      QUnit.test("fails", (assert) => assert.equal(lib.two(), 2, "is two"));
      QUnit.skip("is off"); QUnit.todo("is to do", () => lib.boom());
      QUnit.module("inner", () => { QUnit.test("throws", () => lib.boom()); });
    });
    QUnit.test.each("row", { first: "one", second: "three" }, (assert, name) => assert.ok(lib[name]()));`,
    expected: {
      "a passes": "passed: each one setUp",
      "a fails": "failed: each setUp two",
      "a is off": "skipped:",
      "a is to do": "skipped:",
      "a inner throws": "failed: boom each setUp",
      "row [first]": "passed: one",
      "row [second]": "passed: three",
    },
    failure: [4, /is two/],
    chosen: "a fails",
  },
};

for (const [runner, { command, head, body, expected, failure, chosen }] of Object.entries(CASES)) {
  describe(runner, () => {
    const files = { ...SOURCES, "test/a.js": `${head} ${LIB} ${body}` };

    for (const version of ["oldest", "newest"]) {
      it(`gives each test its outcome, place and coverage, in the ${version} version`, async () => {
        const script = command.map((word) => `'${word}'`).join(" ");
        const modules = version === "newest" ? otherVersions(NEWEST) : undefined;
        const folder = project(files, { scripts: { test: script } }, modules);
        const { run, test, status } = await record(folder, ["npm", "test"]);
        assert.notEqual(status, 0);
        assert.deepEqual(summaryOf(run), expected);
        assert.match(test(chosen).error!.message, failure[1]);
        assert.match(test(chosen).error!.stack!, new RegExp(`test/a\\.js:${failure[0]}:`));
      });
    }

    it("runs a chosen test alone", async () => {
      const only = [{ file: "test/a.js", name: chosen }];
      const ran = await runTests(project(files), command, { only });
      assert.deepEqual(
        ran.filter((line) => !line.includes(" hook")),
        [`test/a.js:${failure[0]} ${chosen}: failed`],
      );
    });

    it("records a file that can't load as a failure", async () => {
      const { run } = await record(
        project({ ...SOURCES, "test/a.js": `${head} ${LIB} lib.boom();` }),
        command,
      );
      assert.ok(Object.values(summaryOf(run)).includes("failed: boom"), JSON.stringify(summaryOf(run)));
    });
  });
}

describe("in other processes", () => {
  it("Jasmine's parallel workers record ES modules", async () => {
    const spec = (name: string) =>
      `import { slow } from "../src/slow.mjs"; describe("${name}", () => { it("waits", () => slow(1)); });`;
    const folder = project({ ...SOURCES, "test/a.mjs": spec("a"), "test/b.mjs": spec("b") });
    const { run } = await record(folder, ["jasmine", "--parallel=2", "test/*.mjs"]);
    assert.deepEqual(
      run.tests.map(({ name, file, counts }) => [name, file, counts.length > 0]),
      [
        ["a waits", "test/a.mjs", true],
        ["b waits", "test/b.mjs", true],
      ],
    );
  });

  it("AVA blames an uncaught error on the test that it came from", async () => {
    const body = `${LIB} const { default: test = require("ava") } = require("ava"), forever = () => new Promise((wake) => setTimeout(wake, 6e4));
      test("crashes", () => { setTimeout(lib.boom); return forever(); }); test("waits", forever);`;
    const folder = project({ ...SOURCES, "test/a.js": body });
    const { run } = await record(folder, ["ava", "--timeout=2m", "--no-worker-threads"]);
    assert.deepEqual(summaryOf(run), { crashes: "failed: boom", waits: "skipped:" });
  });
});
