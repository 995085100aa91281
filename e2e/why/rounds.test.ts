// `faultlens why --again` and `--watch`.
import assert from "node:assert/strict";
import { on } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { load } from "faultlens";
import { RUNNERS, project, runFaultlens, startFaultlens, testFile } from "../record/project.ts";
import { readRunFile } from "../record/run-file.ts";
import { write } from "./repository.ts";
import { MOCHA, SHOP, edit, firstSuspect, shop, testsRun, why, withBug } from "./shop.ts";

const RUN = "faultlens-run.json.gz";
const namesOf = (tests: { name: string }[]): string[] => tests.map(({ name }) => name);

/** Each can be made and undone in any order. */
const EDITS = [
  ["src/discount.js", "quantity >= 10", "quantity > 10"],
  ["src/discount.js", "  return 0;", "  const none = () => 0;\n  return none();"],
  ["src/discount.js", "function bulkRate", "// Moves every line.\n\nfunction  bulkRate"],
  ["src/cart.js", "POSTAGE = 5", "POSTAGE = 6"],
  ["src/cart.js", "return weight *", "if (weight > 9) return 0;\n  return  weight *"],
  ["src/cart.js", "function total", "function unused() {}\nfunction  total"],
  ["test/pricing.js", "2), 20", "2), 21"],
  ["test/postage.js", 'check("posts by', 'check("posts nothing", () => postage(0), 0);\ncheck( "posts by'],
] as const;

async function outcomesAndRanking(runFile: string) {
  const run = await load(runFile);
  const outcomes = run.tests().map(({ file, name, outcome }) => `${file} ${name} ${outcome}`);
  const rankings = (["function", "statement"] as const).map((level) =>
    run
      .rank({ level })
      .ranking.map((row) => [row.file, row.line, row.column, row.rank, row.ef, row.ep].join(" "))
      .sort(),
  );
  return { outcomes: outcomes.sort(), rankings };
}

describe("a round", { concurrency: 2 }, () => {
  it("gives the outcomes and ranking of a full fresh recording, whatever the edits", async () => {
    // One test always fails, so that there is always a ranking.
    const failing = `${SHOP["test/postage.js"].split("\n")[0]}\ncheck("posts a letter", () => postage(0), 1);`;
    const folder = shop({ "test/letters.js": failing });
    await why(folder, "--", ...MOCHA);
    const made = new Set<(typeof EDITS)[number]>();
    const seed = Number(process.env.SEED ?? 18);
    for (const chosen of fc.sample(fc.subarray([...EDITS], { minLength: 1, maxLength: 3 }), {
      seed,
      numRuns: 5,
    })) {
      for (const one of chosen) {
        const [path, from, to] = one;
        if (made.delete(one)) edit(folder, path, to, from);
        else if (made.add(one)) edit(folder, path, from, to);
      }
      const { answer } = await why(folder, "--again");
      assert.equal(answer.round.reason, undefined);
      const fresh = join(folder, "../fresh.json");
      await why(folder, "--out", fresh, "--", ...MOCHA);
      assert.deepEqual(
        await outcomesAndRanking(join(folder, RUN)),
        await outcomesAndRanking(fresh),
        chosen.join("\n"),
      );
    }
  });

  it("runs only what an edit can affect, and everything when it can't tell", async () => {
    const folder = withBug(shop());
    await why(folder, "--", ...MOCHA);
    testsRun(folder);

    edit(folder, "src/discount.js", "> 10", ">= 10");
    const fixed = await why(folder, "--again");
    assert.deepEqual([fixed.status, fixed.answer.diagnoses, testsRun(folder).length], [0, [], 3]);
    assert.deepEqual(namesOf(fixed.answer.round.nowPassing), ["gives 10% off from 10 items"]);
    const carried = readRunFile(join(folder, RUN)).tests.filter((test) => test.carried);
    assert.deepEqual(namesOf(carried), ["posts by weight"]);

    write(folder, { ".mocharc.json": "{}" });
    assert.match((await why(folder, "--again")).answer.round.reason, /\.mocharc\.json changed/);
    assert.equal(testsRun(folder).length, 4);
  });

  for (const runner of ["jest", "vitest", "node:test"] as const) {
    it(`runs a part of the suite in ${runner}`, async () => {
      const folder = project({
        "src/lib.js": "exports.twice = (n) => n * 2;\nexports.half = (n) => n / 2;",
        "test/a.test.js": testFile(
          runner,
          `describe("lib", () => {
            it("doubles (a+b)", () => assert.equal(lib.twice(3), 6));
            it("halves", () => assert.equal(lib.half(4), 2));
          });`,
        ),
        "test/b.test.js": testFile(runner, `it("halves 0", () => assert.equal(lib.half(0), 0));`),
      });
      await why(folder, "--", ...RUNNERS[runner]);
      edit(folder, "src/lib.js", "n * 2", "n + 2");
      const { status, answer } = await why(folder, "--again");
      const newlyFailing = [{ name: "lib doubles (a+b)", file: "test/a.test.js" }];
      assert.deepEqual(answer.round, { ran: 1, carried: 2, nowPassing: [], newlyFailing });
      assert.deepEqual([status, firstSuspect(answer)], [1, "src/lib.js:1"]);
    });
  }

  it("runs a fixed subtest without the others of its parent", async () => {
    const tests = `it("lib", async (parent) => {
      await parent.test("halves", () => assert.equal(lib.half(4), 2));
      await parent.test("doubles", () => assert.equal(lib.twice(3), 6));
    });`;
    const source = "exports.twice = (n) => n + 2;\nexports.half = (n) => n / 2;";
    const folder = project({ "src/lib.js": source, "test/a.js": testFile("node:test", tests) });
    await why(folder, "--", "node", "test/a.js");
    edit(folder, "src/lib.js", "n + 2", "n * 2");
    const { status, answer } = await why(folder, "--again");
    const nowPassing = [{ name: "lib doubles", file: "test/a.js" }];
    assert.deepEqual([status, answer.round], [0, { ran: 2, carried: 1, nowPassing, newlyFailing: [] }]);
  });

  it("is never green while the whole suite would fail", async () => {
    const source =
      "let on = false;\nexports.turnOn = () => (on = true);\nexports.isOn = () => on;\nexports.one = () => 0;";
    const isOff = `it("is off", () => assert.equal(lib.isOn(), false));`;
    const [turnsOn, fails] = [
      `it("turns on", () => { lib.turnOn(); });`,
      `it("fails", () => assert.fail());`,
    ];
    const counts = `it("counts", () => assert.equal(lib.one(), 1));`;
    for (const [tests, flag, [path, from, to], reason] of [
      [turnsOn + isOff + counts, "--exit", ["src/lib.js", "=> 0", "=> 1"], /"is off" passes by itself/],
      [counts, "--bail", ["src/lib.js", "=> 0", "=> 1"], /stopped at its first failure/],
      [turnsOn.replace("it", "it.only"), "--exit", ["test/a.js", "it.only", "it"], /lost an \.only/],
    ] as const) {
      const files = { "src/lib.js": source, "test/a.js": testFile("mocha", tests) };
      const folder = project({ ...files, "test/b.js": testFile("mocha", fails) });
      await why(folder, "--", ...MOCHA, flag);
      edit(folder, path, from, to);
      const { status, answer } = await why(folder, "--again");
      assert.match(answer.round.reason, reason);
      assert.notEqual(status, 0);
    }
  });

  it("tells a file that the tests wrote from the user's edit of it", async () => {
    const tests = `it("keeps", () => require("node:fs").appendFileSync("kept.txt", lib.name()));`;
    const folder = project({
      "src/lib.js": `exports.name = () => "Ada";`,
      "test/a.js": testFile("mocha", tests),
    });
    await why(folder, "--", ...MOCHA);
    assert.equal((await why(folder, "--again")).answer.round.ran, 0);
    write(folder, { "kept.txt": "" });
    assert.match((await why(folder, "--again")).answer.round.reason, /kept\.txt changed/);
  });

  it("does not blame a test for missing what a skipped one sets up", async () => {
    const tests = `let name;
      it("names", () => { name = lib.name(); });
      it("shouts", () => assert.equal(lib.shout(name), "ADA"));`;
    const source = `exports.name = () => "Ada";\nexports.shout = (text) => text.toUpperCase();`;
    const folder = project({ "src/lib.js": source, "test/a.js": testFile("mocha", tests) });
    await why(folder, "--", ...MOCHA);
    edit(folder, "src/lib.js", "text.to", "text.trim().to");
    const { status, stdout } = await runFaultlens(folder, "why", "--again");
    assert.equal(status, 0, stdout);
  });

  it("follows each edit under --watch, and is cancelled by the next", { timeout: 300_000 }, async () => {
    const waits = `it("waits", async function () {
      this.timeout(0);
      if (fs.existsSync("../hold")) await new Promise(() => setInterval(() => fs.writeFileSync("../held", ""), 20));
    });`;
    const folder = withBug(shop({ "test/waits.js": `const fs = require("node:fs"); ${waits}` }));
    const { child, finished } = startFaultlens(folder, [
      "why",
      "--watch",
      "--budget=0",
      "--format=json",
      "--",
      ...MOCHA,
    ]);
    const lines = on(createInterface(child.stdout), "line");
    const nextAnswer = async () => JSON.parse((await lines.next()).value[0]);
    try {
      assert.equal(firstSuspect(await nextAnswer()), "src/discount.js:3");

      write(folder, { "../hold": "" });
      edit(folder, "test/waits.js", "const fs", "let fs");
      while (!existsSync(join(folder, "../held"))) await setTimeout(20);
      rmSync(join(folder, "../hold"));
      edit(folder, "src/discount.js", "> 10", ">= 10");
      const { diagnoses, round } = await nextAnswer();
      assert.deepEqual([diagnoses, round.ran, round.carried], [[], 4, 1]);
    } finally {
      child.kill("SIGINT");
    }
    const { status, stderr } = await finished;
    assert.equal(status, 0);
    assert.match(stderr, /this round is cancelled/);
  });
});
