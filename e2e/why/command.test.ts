// The three forms of `faultlens why`, and what the other commands do with its run file.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { project, runFaultlens, testFile } from "../record/project.ts";
import { readRunFile } from "../record/run-file.ts";
import { scratchFolder } from "../support/cli.ts";
import { git } from "./repository.ts";
import { MOCHA, edit, firstSuspect, shop, testsRun, why, withBug } from "./shop.ts";

const RUN = "faultlens-run.json.gz";
const codesOf = ({ warnings }): string[] => warnings.map(({ code }) => code);

describe("after a regression", () => {
  const folder = withBug(shop());
  let first: Awaited<ReturnType<typeof why>>;
  before(async () => (first = await why(folder)));

  it("runs the test script, and answers on stdout with the command's status", () => {
    assert.equal(first.status, 1);
    assert.equal(firstSuspect(first.answer), "src/discount.js:3");
    assert.deepEqual(first.answer.change, { since: "HEAD", files: 1 });
    assert.match(first.stderr, /1 failing[^]*holds source text/);
    assert.equal(testsRun(folder).length, 4);
    assert.equal(git(folder, "status", "--short"), ` M src/discount.js\n?? ${RUN}\n`);
  });

  it("gives the same answer from the run file, and runs nothing", async () => {
    const { status, answer } = await why(folder, RUN);
    assert.deepEqual([status, answer, testsRun(folder)], [0, first.answer, []]);
  });

  it("gives paths that open from the working directory", async () => {
    const { stdout } = await runFaultlens(join(folder, "test"), "why", `../${RUN}`);
    assert.match(stdout, /^\.\.\/src\/discount\.js:3:\d+ in bulkRate /m);
  });

  it("takes another change, or none, for a stored run", async () => {
    assert.equal((await why(folder, RUN, "--no-since")).answer.change, null);
    const diff = join(scratchFolder({ "x.diff": git(folder, "diff") }), "x.diff");
    assert.deepEqual((await why(folder, RUN, "--change", diff)).answer.change, { since: null, files: 1 });
  });

  it("leaves the source text out of an export on request", async () => {
    const out = join(scratchFolder(), "shared.json");
    const { stderr } = await runFaultlens(folder, "export", RUN, "--no-sources", "--out", out);
    assert.doesNotMatch(readFileSync(out, "utf8") + stderr, /quantity|source text/);
    assert.equal((await runFaultlens(folder, "export", RUN, "--no-sources", "--out", RUN)).status, 2);
  });

  it("says when the sources have changed since", async () => {
    edit(folder, "src/cart.js", "const POSTAGE", "\nconst POSTAGE");
    assert.deepEqual(codesOf((await why(folder, RUN)).answer), ["sources-changed"]);
    assert.match(
      (await runFaultlens(folder, "rank")).stderr,
      /\[sources-changed\]: src\/cart\.js has changed/,
    );
  });
});

it("a green run has an empty answer, and is a baseline that the next run file keeps", async () => {
  const folder = shop();
  const green = await why(folder, "--", ...MOCHA);
  assert.deepEqual([green.status, green.answer.diagnoses], [0, []]);

  await runFaultlens(withBug(folder), "record", "--", ...MOCHA);
  edit(folder, "src/cart.js", "= 5", "= 6");
  const { stdout } = await runFaultlens(folder, "record", "--baseline", RUN, "--", ...MOCHA);
  assert.match(stdout, /^1 test fails[^]*^src\/cart\.js:/m);
  assert.ok(readRunFile(join(folder, RUN)).baseline);
  assert.deepEqual(codesOf((await why(folder, RUN)).answer), ["already-failing"]);
});

it("refuses a wrong request before any test runs", async () => {
  const folder = shop();
  writeFileSync(join(folder, "notes.txt"), "not a diff");
  for (const [values, status, message] of [
    [["why", "--since", "mian"], 2, /mian: git knows no such/],
    [["why", "--budget", "soon"], 2, /number of seconds/],
    [["why", "--change", "notes.txt"], 1, /diff/],
    [["why", "--baseline", "notes.txt"], 1, /baseline/],
    [["why", RUN, "--", ...MOCHA], 2, /not both/],
    [["why", "npm", "test"], 1, /after two dashes/],
    [["record", "-t", "ochiai", "--", ...MOCHA], 2, /unknown option '-t'/],
    [["rank"], 2, /faultlens why/],
  ] as const) {
    const finished = await runFaultlens(folder, ...values);
    assert.match(finished.stderr, message);
    assert.deepEqual([finished.status, finished.stdout, testsRun(folder)], [status, "", []], finished.stderr);
  }
});

it("a test that failed in the baseline, and now fails at another assertion, is a new failure", async () => {
  const source = `exports.double = (n) => n * 2;\nexports.sign = (n) => (n < 0 ? "-" : "");`;
  const tests = `it("shows a number", () => {
      assert.equal(lib.double(3), 6);
      assert.equal(lib.sign(1), "+");
    });
    it("signs", () => assert.equal(lib.sign(2), "+"));`;
  const folder = project({ "src/lib.js": source, "test/a.js": testFile("node:test", tests) });
  await why(folder, "--", "node", "test/a.js");
  edit(folder, "src/lib.js", "n * 2", "n + 2");
  const { answer } = await why(folder, "--baseline", RUN, "--", "node", "test/a.js");
  assert.deepEqual(
    [answer.tests.failed, answer.tests.setAside, firstSuspect(answer)],
    [1, 1, "src/lib.js:1"],
  );
});
