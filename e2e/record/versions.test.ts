// Recording and rounds under the newest release of every runner and of Node.js, and under the oldest in the manual.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { edit, firstSuspect, why } from "../why/shop.ts";
import { NEWEST, otherVersions } from "./installed.ts";
import { LIBRARY, project, record, runFaultlens, RUNNERS, testFile } from "./project.ts";

const newest = otherVersions(NEWEST);
const newestNode = join(newest, ".bin/node");

/** What a test file needs to define `check(title, function)`, which passes if that returns true. */
const ASSERTING = "(title, holds) => it(title, () => assert.ok(holds()))";
const DIALECTS = {
  globals: `const check = ${ASSERTING};`,
  node: `import { it } from "node:test"; const check = ${ASSERTING};`,
  ava: `import test from "ava"; const check = (title, holds) => test(title, (t) => t.true(holds()));`,
  tape: `import test from "tape"; const check = (title, holds) => test(title, async (t) => t.ok(holds()));`,
  qunit: "const check = (title, holds) => QUnit.test(title, (t) => t.true(holds()));",
};
const VITEST = RUNNERS.vitest.join(" ");
const JEST = "--experimental-vm-modules node_modules/jest/bin/jest.js --testTimeout=60000";

/** Without modules of their own, runners are this repository's. The other tests cover those under its Node.js. */
const SUITES: [name: string, script: string, dialect: keyof typeof DIALECTS, modules?: () => string][] = [
  ["the newest Mocha", `"${newestNode}" node_modules/mocha/bin/mocha.js --timeout=60000`, "globals"],
  ["the newest Jest", `"${newestNode}" ${JEST}`, "globals"],
  ["the newest Vitest", VITEST, "globals", () => newest],
  ["the newest node:test", "node --test", "node", () => newest],
  ["the newest Jasmine", "jasmine --random=false test/*.js", "globals", () => newest],
  ["the newest AVA", "ava --timeout=2m", "ava", () => newest],
  ["the newest tape", "tape test/*.js", "tape", () => newest],
  ["the newest QUnit", "qunit", "qunit", () => newest],
  ["Jest 27", `node ${JEST}`, "globals", () => otherVersions()],
  ["Vitest 2.0", VITEST, "globals", () => otherVersions({ vitest: "2.0.5" })],
];

describe("a recording, and a round of only the affected tests", { concurrency: 2 }, () => {
  for (const [name, test, dialect, modules] of SUITES) {
    it(`under ${name}`, async () => {
      const head = `import assert from "node:assert"; import * as lib from "../src/lib.js"; ${DIALECTS[dialect]}`;
      const halves = (n: number): string => `check("halves ${n}", () => lib.half(${n}) === ${n / 2});`;
      const files = {
        "src/lib.js": "export const twice = (n) => n + 2;\nexport const half = (n) => n / 2;",
        "test/a.test.js": `${head} check("doubles", () => lib.twice(3) === 6); ${halves(4)}`,
        "test/b.test.js": `${head} ${halves(2)}`,
      };
      const folder = project(files, { type: "module", scripts: { test } }, modules?.());
      const first = await why(folder, "--no-since");
      assert.deepEqual([first.status > 0, firstSuspect(first.answer)], [true, "src/lib.js:1"]);
      assert.doesNotMatch(JSON.stringify(first.answer.warnings), /unrecorded|not-recorded|not-instrumented/);

      edit(folder, "src/lib.js", "n + 2", "n + 1");
      const { status, answer } = await why(folder, "--again");
      assert.deepEqual(
        [status, answer.round],
        [first.status, { ran: 1, carried: 2, nowPassing: [], newlyFailing: [] }],
      );
    });
  }
});

describe("what can't be recorded is named", () => {
  const passing = { ...LIBRARY, "test/a.js": testFile("mocha", `it("passes", lib.one);`) };

  it("if it is all that the command runs", async () => {
    for (const [script, name] of [
      ["playwright test", "Playwright Test"],
      ["bun test", "Bun"],
      ["deno test -A", "Deno"],
      ["karma start", "Karma"],
    ]) {
      const folder = project({}, { scripts: { test: "npm run -s all", all: `echo ${script}` } });
      const { status, stderr } = await runFaultlens(folder, "why");
      assert.equal(status, 1);
      assert.match(stderr, new RegExp(`can't record the tests of ${name}\\.`));
    }
  });

  it("beside tests that are recorded", async () => {
    const { answer } = await why(project(passing, { scripts: { test: "mocha && echo playwright test" } }));
    assert.match(answer.warnings[0].message, /can't record the tests of Playwright Test/);
  });

  it("if a runner lacks a private name", async () => {
    const files = { ...passing, "jasmine/lib/loader.js": "module.exports = class {};" };
    const { run } = await record(project(files), ["mocha", "--require=./jasmine/lib/loader.js"]);
    assert.match(run.warnings[0]!.message, /jasmine\/lib\/loader\.js has no load/);
  });
});
