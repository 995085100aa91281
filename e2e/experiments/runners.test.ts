/** Each runner repeats its tests under undone changes and small edits, and gives a repair that git applies. */
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { project, type Runner, RUNNERS, testFile } from "../record/project.ts";
import { git, repository, write } from "../why/repository.ts";
import { repaired, RUN_FILE, why } from "./why.ts";

const LIB = `const RATES = { bulk: 0.1 };
function bulkRate(quantity) {
  const isBulk = quantity >= 10;
  return isBulk ? RATES.bulk : 0;
}
function total(price, quantity) {
  const gross = price * quantity;
  return gross - gross * bulkRate(quantity);
}
module.exports = { total };
`;
const TESTS = `describe("total", () => {
  let price;
  beforeEach(() => { price = 10; });
  it("gives 10% off from 10 items", async () => { await sleep(1); assert.equal(lib.total(price, 10), 90); });
  it("gives none for 9", () => assert.equal(lib.total(price, 9), 90));
  it("gives 10% off for 20", () => assert.equal(lib.total(price, 20), 180));
});`;

const shop = (runner: Runner, lib: string): string =>
  repository(project({ "src/lib.js": lib, "test/total.test.js": testFile(runner, TESTS) }));

describe("experiments", { concurrency: 2 }, () => {
  for (const runner of Object.keys(RUNNERS) as Runner[]) {
    test(`${runner}: an old bug is repaired by an edit, and the change is cleared`, async () => {
      const buggy = LIB.replace(">= 10", "> 10");
      const folder = shop(runner, buggy);
      const reworded = (text: string): string => text.replace("price * quantity", "quantity * price");
      write(folder, { "src/lib.js": reworded(buggy) });

      const result = await why(folder, RUNNERS[runner]);
      const { status, experiments, suspects, titleOf } = result;
      assert.equal(status, 1);
      assert.equal(git(folder, "status", "--porcelain"), ` M src/lib.js\n?? ${RUN_FILE}\n`);
      assert.deepEqual(experiments.obstacles, []);
      assert.deepEqual(experiments.trials.find(({ kind }) => kind === "undo-all")?.passing, []);
      assert.ok(experiments.tried > 30, `${experiments.tried} experiments`);
      assert.deepEqual([suspects[0]!.repair?.checked, suspects[0]!.repair?.passesSuite], [2, true]);

      const [failing, passing] = experiments.values;
      const calls = failing!.calls.map((call) => [call.depth, call.arguments.join(), call.result]);
      assert.deepEqual(calls, [
        [0, "10,10", "100"],
        [1, "10", "0"],
      ]);
      assert.deepEqual([titleOf(passing!.test), passing!.like], ["total gives none for 9", failing!.test]);
      assert.equal(repaired(folder, result), reworded(LIB));
    });
  }

  test("node:test: a test that waits for what never comes fails at once, as in the plain run", async () => {
    const lib = `exports.flush = (items) => new Promise((done) => {\n  if (items.length >= 0) setImmediate(done);\n});\n`;
    const tests = `describe("flush", () => {
      it("takes one item", () => lib.flush([1]));
      it("takes none", () => lib.flush([]));
    });`;
    const files = { "src/lib.js": lib.replace(">=", ">"), "test/a.test.js": testFile("node:test", tests) };
    const { experiments, suspects } = await why(project(files), RUNNERS["node:test"], "--no-since");
    assert.deepEqual(experiments.obstacles, []);
    assert.deepEqual([suspects[0]!.line, suspects[0]!.repair?.fixes], [2, 1]);
  });

  test("a regression in TypeScript is cut down to its line, at the top level too", async () => {
    const before = `export const RATES: Record<string, number> = {\n  bulk: 0.1,\n  staff: 0.3,\n};\n
export const total = (gross: number, kind: string): number => gross - gross * RATES[kind]!;\n`;
    const tests = `import { expect, test } from "vitest"; import { total } from "../src/lib.ts";
      test("bulk", () => expect(total(100, "bulk")).toBe(90));
      test("staff", () => expect(total(100, "staff")).toBe(60));`;
    const folder = repository(project({ "src/lib.ts": before, "test/lib.test.ts": tests }));
    const wanted = before.replace("0.3", "0.4").replaceAll("gross", "sum");
    write(folder, { "src/lib.ts": wanted.replace("0.1", "0.15") });

    const result = await why(folder, RUNNERS.vitest);
    const undo = result.experiments.trials.find(({ patch }) => patch);
    assert.deepEqual(
      [undo?.minimal, undo?.places.map(({ line, endLine }) => [line, endLine])],
      [true, [[2, 2]]],
    );
    assert.deepEqual([result.suspects[0]?.line, result.suspects[0]?.endLine], [2, 2]);
    assert.equal(repaired(folder, result), wanted);
  });

  const COMPILED = {
    "Mocha with ts-node": {
      command: [...RUNNERS.mocha, "--require=ts-node/register"],
      type: "commonjs",
      it: "",
    },
    "node:test with tsx": {
      command: ["node", "--import=tsx", "--test"],
      type: "module",
      it: 'import { it } from "node:test";',
    },
  };
  for (const [name, { command, type, it }] of Object.entries(COMPILED)) {
    test(`${name}: a repair is in the user's own syntax, line ends and all`, async () => {
      const lib = "export function isBulk(quantity: number): boolean {\r\n  return quantity >= 10;\r\n}\r\n";
      const files = {
        "tsconfig.json": JSON.stringify({ compilerOptions: { types: [], lib: ["es5"], skipLibCheck: true } }),
        "src/lib.ts": lib.replace(">=", ">"),
        "test/lib.test.ts": `${it || "declare const it: Function;"} import { isBulk } from "../src/lib";
          it("ten", () => { if (!isBulk(10)) throw new Error("no"); });
          it("nine", () => { if (isBulk(9)) throw new Error("yes"); });`,
      };
      const folder = project(files, { type });
      assert.equal(repaired(folder, await why(folder, [...command, "test/lib.test.ts"], "--no-since")), lib);
    });
  }

  test("ES modules, which load only once, are undone in new processes: two lines that matter only together", async () => {
    const files = {
      "src/unit.js": "export const unit = () => 100;\n",
      "src/label.js": `import { unit } from "./unit.js";\nexport const label = (n) =>\n  \`$\${n * unit()}\`;\n`,
      "test/label.test.js": `import assert from "node:assert"; import { test } from "node:test"; import { label } from "../src/label.js";
        test("labels", () => assert.equal(label(2), "$200"));`,
    };
    const folder = repository(project(files, { type: "module" }));
    write(folder, {
      "src/unit.js": files["src/unit.js"].replace("100", "7"),
      "src/label.js": files["src/label.js"].replace("`$$", "`EUR $"),
    });
    repaired(folder, await why(folder, RUNNERS["node:test"], "--no-values"));
    assert.equal(git(folder, "diff"), "");
  });

  test("a changed JSON file is undone, and a changed test is never offered as a repair", async () => {
    const tests = (rate: number): string =>
      testFile("node:test", `it("rate", () => assert.equal(lib.rate(), ${rate}));`);
    const files = {
      "src/rates.json": `{\n  "rate": 5\n}\n`,
      "src/lib.js": `exports.rate = () => require("./rates.json").rate;\n`,
      "test/a.test.js": tests(5),
    };
    const folder = repository(project(files));
    const helpful = async (): Promise<unknown[]> => {
      const { experiments } = await why(folder, RUNNERS["node:test"], "--no-values");
      assert.deepEqual(experiments.values, []);
      const undos = experiments.trials.filter(({ kind, passing }) => kind === "undo" && passing.length > 0);
      return undos.map(({ places, patch }) => [places[0]!.file, !!patch]);
    };
    write(folder, { "src/rates.json": `{\n  "rate": 8\n}\n` });
    assert.deepEqual(await helpful(), [["src/rates.json", true]]);
    write(folder, { ...files, "test/a.test.js": tests(9) });
    assert.deepEqual(await helpful(), [["test/a.test.js", false]]);
  });

  test("a runner that can't repeat tests in place is started again for each experiment", async () => {
    const tests = `const test = require("tape"), { isBulk } = require("../src/lib.js");
      test("ten", (t) => { t.equal(isBulk(10), true); t.end(); });
      test("nine", (t) => { t.equal(isBulk(9), false); t.end(); });`;
    const lib = "exports.isBulk = (quantity) => quantity >= 10;\n";
    const folder = repository(project({ "src/lib.js": lib, "test/a.js": tests }));
    write(folder, { "src/lib.js": lib.replace(">=", ">") });
    assert.equal(repaired(folder, await why(folder, ["node", "test/a.js"])), lib);
  });
});
