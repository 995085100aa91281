// Tests whose outcome or coverage is not what their runner first announces.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { LIBRARY, project, record, RUNNERS, testFile } from "./project.ts";
import { summaryOf } from "./run-file.ts";

async function summary(files: Record<string, string>, command: string[]): Promise<Record<string, string>> {
  return summaryOf((await record(project({ ...LIBRARY, ...files }), command)).run);
}

describe("outcomes and coverage", () => {
  it("under Mocha: blocked tests and global fixtures", async () => {
    const files = {
      "fixtures.cjs": `exports.mochaGlobalSetup = () => require("./src/lib.js").setUp();`,
      "test/a.js": testFile(
        "mocha",
        `it("passes", () => lib.one()); describe("sale", () => { beforeEach(lib.boom); it("first", lib.two); it("second", lib.two); });`,
      ),
    };
    const flags = ["--fail-hook-affected-tests", "--require=./fixtures.cjs"];
    assert.deepEqual(await summary(files, [...RUNNERS.mocha, ...flags]), {
      passes: "passed: mochaGlobalSetup one setUp",
      'sale "before each" hook: boom for "first"': "failed: boom mochaGlobalSetup setUp",
      "sale first": "skipped:",
      "sale second": "skipped:",
    });
  });

  it("under Jest: expected failures, and a file that kills each worker it is given to", async () => {
    const files = {
      "test/a.test.js": testFile(
        "jest",
        `it.failing("is known", lib.boom); it.failing("is mended", lib.one);`,
      ),
      "test/b.test.js": testFile(
        "jest",
        `it("passes", lib.two); it("exits", () => { lib.three(); process.exit(1); });`,
      ),
    };
    assert.deepEqual(await summary(files, [...RUNNERS.jest, "--maxWorkers=2", "--no-cache"]), {
      "is known": "skipped:",
      "is mended": "failed: one",
      passes: "passed: two",
      exits: "failed: three",
    });
  });

  it("under Vitest: expected failures, repeats, fixtures and unhandled rejections", async () => {
    const body = `it.fails("is known", () => lib.boom());
      let laps = 0;
      it("repeats", { repeats: 2 }, () => (laps++ ? lib.one() : lib.boom()));
      const fixed = it.extend({
        shared: [async ({}, use) => use(lib.setUp()), { scope: "file" }],
        own: async ({}, use) => { await use(lib.two()); lib.three(); },
      });
      fixed("uses both", ({ shared, own }) => {}); fixed("uses the shared one", ({ shared }) => {});
      it("pauses", () => new Promise(setImmediate));
      it("rejects unseen", async () => { Promise.resolve().then(lib.boom); await sleep(1); });`;
    assert.deepEqual(await summary({ "test/a.test.js": testFile("vitest", body) }, RUNNERS.vitest), {
      "is known": "skipped:",
      repeats: "failed: boom one",
      "uses both": "passed: setUp three two",
      "uses the shared one": "passed: setUp",
      pauses: "passed:",
      "rejects unseen": "passed: boom",
      'Unhandled rejection after "rejects unseen" began': "failed: boom",
    });
  });

  it("under node:test: a rejection after its test has ended", async () => {
    const body = `it("leaves", () => void sleep(100).then(() => lib.boom()));`;
    const files = { "test/a.js": testFile("node:test", body) };
    assert.equal(
      (await summary(files, RUNNERS["node:test"]))['Unhandled rejection after "leaves" began'],
      "failed: boom",
    );
  });
});
