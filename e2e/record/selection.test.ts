// Where a test is said to be, and running chosen tests alone.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { project, type Runner, RUNNERS, runTests, testFile } from "./project.ts";

const LIB = { "src/lib.js": "exports.one = () => 1;" };
const touch = (name: string) => `require("node:fs").writeFileSync("${name}", "")`;

describe("chosen tests", { concurrency: 2 }, () => {
  for (const [runner, command] of Object.entries(RUNNERS) as [Runner, string[]][]) {
    it(`run alone under ${runner}, and other files are not loaded`, async () => {
      const first = `describe("a", () => {
        it("chosen", () => void lib.one());
        it("chosen too", () => void lib.one());
        describe("other", () => { before(() => ${touch("hook")}); it("chosen", () => {}); });
      });`;
      const folder = project({
        ...LIB,
        "test/a.test.js": testFile(runner, first),
        "test/b.test.js": testFile(runner, `${touch("loaded")}; it("a chosen", () => {});`),
        "test/c.test.js": testFile(runner, `it("new", () => assert.fail());`),
      });
      const only = [{ file: "test/a.test.js", name: "a chosen too" }, { file: "test/c.test.js" }];
      assert.deepEqual(await runTests(folder, command, { only }), [
        "test/a.test.js:4 a chosen too: passed",
        "test/c.test.js:2 new: failed",
      ]);
      assert.deepEqual(
        [existsSync(join(folder, "hook")), existsSync(join(folder, "loaded"))],
        [false, false],
      );
    });
  }

  for (const [runner, command] of [
    ["mocha", ["mocha", "all.js"]],
    ["node:test", ["node", "--test", "all.js"]],
  ] as const) {
    it(`are found under ${runner} when one file loads the others, and a helper defines them`, async () => {
      const folder = project({
        ...LIB,
        "all.js": `require("./checks/a.js"); require("./checks/b.js");`,
        "test-helpers/define.js": `module.exports = (it, name) => it(name, () => {});`,
        "checks/a.js": testFile(runner, `it("same", () => assert.fail());`),
        "checks/b.js": testFile(runner, `\nrequire("../test-helpers/define.js")(it, "same");`),
      });
      const only = [{ file: "checks/b.js", name: "same" }];
      assert.deepEqual(await runTests(folder, [...command], { only }), ["checks/b.js:3 same: passed"]);
    });
  }

  it("take in the parents of a subtest, and the whole file of a failed hook", async () => {
    const body = `it("parent", async (t) => {
        await t.test("first", () => {});
        await t.test("second", (t) => t.test("inner", () => {}));
      });
      describe("suite", () => { after(() => assert.fail()); it("within", () => {}); });`;
    const file = "test/a.test.js";
    const only = [{ file, name: "parent second" }];
    const folder = project({ ...LIB, [file]: testFile("node:test", body) });
    assert.deepEqual(await runTests(folder, RUNNERS["node:test"], { only }), [
      `${file}:2 parent: passed`,
      `${file}:4 parent second: passed`,
      `${file}:4 parent second inner: passed`,
    ]);
    const all = await runTests(folder, RUNNERS["node:test"], {
      only: [{ file, name: 'suite "after" hook', hook: true }],
    });
    assert.deepEqual([all.length, all.at(-1)], [6, `${file}:6 suite "after" hook: failed`]);
  });

  it("keep Mocha's root hooks, and leave alone the tests of a process that they start", async () => {
    const inner = `require("node:child_process").execSync("node --test-reporter=tap inner.js")`;
    const folder = project({
      ...LIB,
      "inner.js": `require("node:test")("inner", () => console.log("it ran"));`,
      "test/a.js": testFile("mocha", `it("x", () => assert.match(ready + ${inner}, /^yes[^]*it ran/));`),
      "test/z.js": `before(() => { globalThis.ready = "yes"; });\nit("y", () => {});`,
    });
    const only = [{ file: "test/a.js", name: "x" }];
    assert.deepEqual(await runTests(folder, RUNNERS.mocha, { only }), ["test/a.js:2 x: passed"]);
  });
});
