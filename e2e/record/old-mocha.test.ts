import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { otherVersions } from "./installed.ts";
import { LIBRARY, project, record, testFile } from "./project.ts";
import { summaryOf } from "./run-file.ts";

const TESTS = `describe("old", () => { before(() => lib.setUp()); afterEach(() => lib.tearDown());
  it("passes", (done) => setTimeout(() => (lib.one(), done()), 1));
  it("fails", () => lib.boom());
  it("is pending"); });`;

for (const mocha of ["1.13.0", "2.3.4"]) {
  it(`Mocha ${mocha} gives each test's outcome, coverage and place`, async () => {
    const folder = project(
      { ...LIBRARY, "test/a.js": testFile("mocha", TESTS) },
      {},
      otherVersions({ mocha }),
    );
    const { run, test } = await record(folder, ["mocha", "-t", "60000"]);
    assert.deepEqual(summaryOf(run), {
      "old passes": "passed: one setUp tearDown",
      "old fails": "failed: boom setUp tearDown",
      "old is pending": "skipped:",
    });
    assert.deepEqual([test("fails").file, test("fails").line], ["test/a.js", 4]);
  });
}

it("a run ends although its reporter throws and a server is left open", async () => {
  const files = {
    "test/a.js": testFile(
      "mocha",
      `require("node:net").createServer().listen(0, "127.0.0.1"); it("fails", () => lib.boom());`,
    ),
    "reporter.js": `module.exports = function (runner) { runner.once("end", () => { throw new Error("circular"); }); };`,
  };
  const folder = project({ ...LIBRARY, ...files }, {}, otherVersions({ mocha: "2.3.4" }));
  const { run, status } = await record(folder, ["_mocha", "--reporter", join(folder, "reporter.js")]);
  assert.deepEqual([summaryOf(run), status], [{ fails: "failed: boom" }, 1]);
});
