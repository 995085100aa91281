// Hooks, retries, leaks, crashes and mocks, in every runner.
import assert from "node:assert/strict";
import { before, describe, it } from "node:test";
import { project, record, type Recorded, type Runner, RUNNERS, testFile } from "./project.ts";
import { countsOf } from "./run-file.ts";

const NAMES =
  "atLoad setUp inEach inAll inAfter first second leaked left right underMocks finished dying".split(" ");
const SOURCES = {
  "src/lib.js": `${NAMES.map((name) => `function ${name}() {}`).join("\n")}\natLoad();\nmodule.exports = { ${NAMES} };`,
  "src/lazy.js": "function lazyLoad() {}\nlazyLoad();\nexports.lazyUse = () => {};",
  "src/broken.js": "function explode() { throw new Error('at load'); }\nexplode();",
};

const COMMON = `
it("comes first", () => {});
it("loads lazily", () => { require("../src/lazy.js").lazyUse(); });
describe("set-up", () => {
  before(() => lib.setUp());
  it("depends on it", () => assert.fail("wrong"));
  describe("inner", () => { it("inherits it", () => {}); });
});
describe("bad each", () => {
  beforeEach(() => { lib.inEach(); throw new Error("from each"); });
  it("never runs", () => lib.first());
});
describe("bad all", () => {
  before(() => { lib.inAll(); throw new Error("from all"); });
  it("is blocked", () => lib.first());
});
describe("bad after", () => {
  after(() => { lib.inAfter(); throw new Error("from after"); });
  it("passes before it", () => {});
});
describe("timers", () => {
  let fired;
  it("leaks a timer", () => { fired = new Promise((done) => setTimeout(() => done(lib.leaked()), 300)); });
  it("is innocent", () => fired);
});
describe("mocks", () => {
  const fs = require("node:fs"), binding = require("node:vm").runInThisContext("process").binding("fs");
  const targets = [[fs, "writeSync"], [fs, "writeFileSync"], [fs, "openSync"], [binding, "writeBuffer"], [binding, "writeFileUtf8"], [process, "hrtime"]];
  let originals;
  before(() => { originals = targets.map(([owner, name]) => owner[name]); for (const [owner, name] of targets.slice(0, -1)) owner[name] = () => { throw new Error("mocked"); }; });
  after(() => targets.forEach(([owner, name], index) => { owner[name] = originals[index]; }));
  it("runs under mocks", () => lib.underMocks());
});
let attempts = 0;
const flaky = () => { if (++attempts === 1) { lib.first(); assert.fail("once"); } lib.second(); };
let meet;
const met = new Promise((done) => { meet = done; });
const waits = async () => { await met; lib.left(); await sleep(5); lib.left(); };
const wakes = async () => { await sleep(5); meet(); lib.right(); await sleep(1); lib.right(); };
`;

const PARTICULAR: Record<Runner, string> = {
  mocha: `describe("retries", function () { this.retries(2); it("is flaky", flaky); });
    describe("late", () => { let again; it("calls done twice", (done) => { again = done; done(); }); it("stands by", () => again()); });`,
  jest: `describe("retries", () => { jest.retryTimes(2); it("is flaky", flaky); });
    describe("together", () => { it.concurrent("waits", waits); it.concurrent("wakes", wakes); });
    it("fakes timers", () => { jest.useFakeTimers(); setTimeout(lib.second, 1e6); jest.runAllTimers(); jest.useRealTimers(); });`,
  vitest: `it("is flaky", { retry: 2 }, flaky);
    describe.concurrent("together", () => { it("waits", waits); it("wakes", wakes); });
    it("skips itself", ({ skip }) => skip());
    it("fakes timers", () => { vi.useFakeTimers(); setTimeout(lib.second, 1e6); vi.runAllTimers(); vi.useRealTimers(); });`,
  "node:test": `describe("together", { concurrency: true }, () => { it("waits", waits); it("wakes", wakes); });
    it("fails afterwards", (t) => { t.after(() => { throw new Error("late"); }); });
    it("has subtests", async (t) => { lib.setUp(); await t.test("a subtest", () => { lib.first(); assert.fail("inner"); }); });
    it("skips itself", (t) => t.skip());
    it("fakes timers", (t) => { t.mock.timers.enable({ apis: ["setTimeout"] }); setTimeout(lib.second, 1e6); t.mock.timers.runAll(); });`,
};

for (const [runner, command] of Object.entries(RUNNERS) as [Runner, string[]][]) {
  describe(runner, () => {
    let recorded: Recorded;
    const counts = (title: string) => countsOf(recorded.run, recorded.test(title));
    const outcome = (title: string) => recorded.test(title).outcome;
    const failure = (message: string) => {
      const found = recorded.run.tests.filter(({ error }) => error?.message === message);
      assert.equal(found.length, 1, message);
      assert.equal(found[0]!.outcome, "failed");
      return countsOf(recorded.run, found[0]!);
    };
    const only = (...runners: Runner[]) => ({ skip: !runners.includes(runner) && "not in this runner" });

    before(async () => {
      const files: Record<string, string> = {
        ...SOURCES,
        "test/awkward.test.js": testFile(runner, COMMON + PARTICULAR[runner]),
      };
      if (runner !== "mocha") files["test/broken.test.js"] = testFile(runner, `require("../src/broken.js");`);
      recorded = await record(project(files), command);
    });

    it("counts set-up for the suite's tests only", () => {
      assert.deepEqual([counts("depends on it"), counts("inherits it")], [{ setUp: 1 }, { setUp: 1 }]);
      assert.deepEqual(counts("passes before it"), {});
    });

    it("keeps load-time code apart", () => {
      assert.deepEqual([counts("comes first"), counts("loads lazily")], [{}, { lazyUse: 1 }]);
      const { atLoad, lazyLoad } = countsOf(recorded.run, recorded.run.shared.at(-1)!);
      assert.deepEqual([atLoad, lazyLoad], [1, 1]);
    });

    it("records a failed hook with its coverage, and no blocked test as a pass", () => {
      assert.deepEqual(failure("from each"), { inEach: 1 });
      assert.deepEqual(failure("from all"), { inAll: 1 });
      assert.deepEqual(failure("from after"), { inAfter: 1 });
      assert.notEqual(outcome("bad each never runs"), "passed");
      assert.deepEqual([outcome("bad all is blocked"), outcome("passes before it")], ["skipped", "passed"]);
    });

    it("records a test file that can't load as a failure", only("jest", "vitest", "node:test"), () => {
      assert.equal(failure("at load").explode, 1);
    });

    it("charges a leaked timer to the test that set it", () => {
      assert.deepEqual([counts("leaks a timer"), counts("is innocent")], [{ leaked: 1 }, {}]);
      assert.ok(!recorded.warnings.includes("leaked-work"), "it ran during no failing test");
    });

    it("is unaffected by a mocked file system", () => {
      assert.deepEqual(
        [outcome("runs under mocks"), counts("runs under mocks")],
        ["passed", { underMocks: 1 }],
      );
    });

    it("is unaffected by fake timers", only("jest", "vitest", "node:test"), () => {
      assert.deepEqual([outcome("fakes timers"), counts("fakes timers")], ["passed", { second: 1 }]);
    });

    it("keeps a retried test's last attempt", only("mocha", "jest", "vitest"), () => {
      assert.deepEqual([outcome("is flaky"), counts("is flaky")], ["passed", { second: 1 }]);
      assert.ok(recorded.test("is flaky").flaky && recorded.warnings.includes("flaky-tests"));
    });

    it("lets a late failure win", only("mocha", "node:test"), () => {
      assert.equal(outcome(runner === "mocha" ? "calls done twice" : "fails afterwards"), "failed");
    });

    it("tells concurrent tests apart", only("jest", "vitest", "node:test"), () => {
      assert.deepEqual([counts("waits"), counts("wakes")], [{ left: 2 }, { right: 2 }]);
      assert.ok(recorded.warnings.includes("concurrent-tests"));
    });

    it("knows a test that skips itself", only("vitest", "node:test"), () => {
      assert.equal(outcome("skips itself"), "skipped");
    });

    it("shares coverage between a test and its subtests", only("node:test"), () => {
      for (const title of ["has subtests", "a subtest"]) {
        assert.deepEqual([outcome(title), counts(title)], ["failed", { first: 1, setUp: 1 }]);
      }
    });

    it("ranks neither test files nor dependencies, and takes nothing for a crash", () => {
      assert.ok(recorded.run.functions.every(({ file }) => file.startsWith("src/")));
      assert.ok(!recorded.warnings.includes("interrupted"));
    });

    for (const death of ["process.exit(0)", "process.kill(process.pid, 'SIGKILL')"]) {
      it(`keeps finished tests after ${death}, and fails that test`, async () => {
        const body = `it("finishes", () => lib.finished()); it("dies", () => { lib.dying(); ${death}; });`;
        const { run, test } = await record(
          project({ ...SOURCES, "test/a.test.js": testFile(runner, body) }),
          command,
        );
        assert.deepEqual(
          [test("finishes").outcome, countsOf(run, test("finishes"))],
          ["passed", { finished: 1 }],
        );
        assert.equal(test("dies").outcome, "failed");
        if (death.includes("exit")) assert.deepEqual(countsOf(run, test("dies")), { dying: 1 });
      });
    }

    it("records parallel workers once each, and the processes that tests start", async () => {
      const files: Record<string, string> = { ...SOURCES, "src/bin.js": `require("./lib.js").right();` };
      files["test/a.test.js"] = testFile(runner, `it("in one", () => lib.left());`);
      const spawns = `require("node:child_process").execFileSync(process.execPath, ["src/bin.js"]);`;
      files["test/b.test.js"] = testFile(runner, `it("in another", () => { ${spawns} });`);
      const workers = {
        mocha: ["--parallel", "--jobs=2"],
        jest: ["--maxWorkers=2", "--no-cache"],
        vitest: ["--no-isolate"],
        "node:test": [],
      };
      const { run } = await record(project(files), [...command, ...workers[runner]]);
      assert.deepEqual(
        run.tests.map((test) => [test.name, test.file, countsOf(run, test)]),
        [
          ["in one", "test/a.test.js", { left: 1 }],
          ["in another", "test/b.test.js", { atLoad: 1, right: 1 }],
        ],
      );
    });
  });
}
