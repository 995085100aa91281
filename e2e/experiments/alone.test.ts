/** What comes of running a failing test alone, and again. */
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { project, RUNNERS, testFile } from "../record/project.ts";
import { type Found, why } from "./why.ts";

const withTests = (lib: string, tests: string, ...flags: string[]): Promise<Found> =>
  why(
    project({ "src/lib.js": lib, "test/a.test.js": testFile("mocha", tests) }),
    RUNNERS.mocha,
    "--no-since",
    ...flags,
  );

describe("a failing test, alone", { concurrency: 2 }, () => {
  for (const [where, settings] of [
    ["a module", "{}"],
    ["a global", "(globalThis.settings ??= {})"],
  ]) {
    test(`names the test that spoils it through ${where}, and the line that alters the state`, async () => {
      const { experiments, answer, titleOf } = await withTests(
        `const settings = ${settings};
        exports.shout = (text) => {
          settings.loud = true;
          return text;
        };
        exports.greet = () => (settings.loud ? "HI" : "hi");`,
        `it("is harmless", () => assert.equal(lib.greet(), "hi"));
        it("shouts", () => assert.equal(lib.shout("a"), "a"));
        it("is harmless too", () => {});
        it("greets", () => assert.equal(lib.greet(), "hi"));`,
      );
      const [rerun] = experiments.reruns;
      assert.deepEqual([rerun!.failed, titleOf(rerun!.spoiledBy)], [0, "shouts"]);
      const { cause } = answer.diagnoses[0]!;
      assert.equal(cause.kind, "order");
      assert.ok(
        cause.places.some(({ file, line }) => file === "src/lib.js" && line === 3),
        JSON.stringify(cause),
      );
    });
  }

  test("is flaky if it passes at times, and the code that runs only when it fails is noted", async () => {
    // A counter in a file takes the place of chance: the recording and every other attempt fail.
    const { experiments, answer } = await withTests(
      `exports.pick = (isOdd) => {
        if (isOdd) {
          return "odd";
        }
        return "even";
      };`,
      `const fs = require("node:fs"), counter = "counter";
      it("picks", () => {
        fs.appendFileSync(counter, "x");
        assert.equal(lib.pick(fs.statSync(counter).size % 2), "even");
      });`,
      "--allow=counter",
    );
    const [rerun] = experiments.reruns;
    assert.ok(rerun!.passed > 0 && rerun!.failed > 0);
    assert.equal(rerun!.onlyWhenFailing?.length, 1);
    assert.deepEqual(experiments.trials, []);
    assert.match(JSON.stringify(answer), /It is flaky/);
  });

  test("builds the table that an earlier test had cached for it", async () => {
    const { suspects } = await withTests(
      `let table;
      function build() {
        const cubes = [];
        for (let n = 0; n < 4; n++) cubes.push(n ** 3);
        return cubes;
      }
      exports.cube = (n) => (table ??= build())[n];`,
      `it("2", () => assert.equal(lib.cube(2), 8));
      it("4", () => assert.equal(lib.cube(4), 64));`,
    );
    assert.deepEqual([suspects[0]!.function, suspects[0]!.line], ["build", 4]);
    assert.match(suspects[0]!.repair!.diff, /n <= 4/);
  });

  test("keeps the earlier test that sets it up", async () => {
    const { experiments, suspects } = await withTests(
      "exports.isAdult = (age) => age > 18;",
      `let people;
      it("loads", () => { people = lib; });
      it("17", () => assert.equal(people.isAdult(17), false));
      it("18", () => assert.equal(people.isAdult(18), true));`,
    );
    assert.ok(experiments.reruns.every(({ passed }) => passed === 0));
    assert.match(suspects[0]!.repair!.diff, /age >= 18/);
  });
});
