// What is recorded is exact, and recording changes nothing.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { project, record, type Recorded, runFaultlens, RUNNERS } from "./project.ts";
import { callsOf, countsOf, type Element, readRunFile, stacksOf } from "./run-file.ts";

const program = (name: string) =>
  readFileSync(new URL(`../projects/programs/${name}`, import.meta.url), "utf8");

/** One test for each function that a program exports. */
function suiteOf(name: string): string {
  const body = `for (const [title, run] of Object.entries(require("../src/${name}"))) it(title, () => run());`;
  return project({ [`src/${name}`]: program(name), "test/all.js": body });
}

const TRACES: Record<string, { stacks: string[]; calls: string[] }> = {
  recursion: {
    stacks: ["recursion / fib / fib", "recursion / fib / fib / fib"],
    calls: ["fib: fib", "recursion: fib"],
  },
  exceptions: {
    stacks: ["exceptions / guarded / cleanUp", "exceptions / guarded / fail", "exceptions / recover"],
    calls: ["exceptions: guarded, recover", "guarded: cleanUp, fail"],
  },
  prefixes: {
    stacks: ["prefixes / maybe", "prefixes / maybe / leaf"],
    calls: ["maybe: leaf", "prefixes: maybe"],
  },
  classes: {
    stacks: [
      "classes / Shape.area / Square.side",
      "classes / Square.constructor / Shape.constructor",
      "classes / Square.constructor / leaf",
      "classes / Square.side (setter)",
    ],
    calls: [
      "Shape.area: Square.side",
      "Square.constructor: Shape.constructor",
      "Square.constructor: leaf",
      "classes: Shape.area, Square.constructor",
      "classes: Square.constructor, Square.side (setter)",
    ],
  },
  generators: {
    stacks: [
      "generators / drain / outer / inner / leaf",
      "generators / outer / cleanUp",
      "generators / recover",
    ],
    calls: ["generators: drain, outer, recover", "inner: leaf", "outer: cleanUp, inner"],
  },
  interleaving: {
    stacks: [
      "interleaving / Job.run / Job.recover",
      "interleaving / Job.run / Job.step",
      "interleaving / Job.run / settle",
      "interleaving / cleanUp",
    ],
    calls: [
      "Job.run: Job.recover, Job.step",
      "Job.run: Job.step",
      "Job.run: settle",
      "interleaving: Job.run",
      "interleaving: cleanUp",
    ],
  },
  streams: {
    stacks: [
      "streams / consume / produce / leaf",
      "streams / consume / recover",
      "streams / ticker / cleanUp",
    ],
    calls: ["consume: produce, recover", "produce: leaf", "streams: consume, ticker", "ticker: cleanUp"],
  },
};

describe("a program with every kind of control flow", () => {
  const folder = suiteOf("control-flow.cjs");
  let recorded: Recorded;
  before(async () => (recorded = await record(folder, RUNNERS.mocha)));

  for (const [title, expected] of Object.entries(TRACES)) {
    it(`has the stacks and calls of ${title}`, () => {
      const test = recorded.test(title);
      assert.equal(test.outcome, "passed");
      assert.deepEqual(
        { stacks: stacksOf(recorded.run, test), calls: callsOf(recorded.run, test) },
        expected,
      );
    });
  }

  it("has the counts that nyc gives, with or without traces", async () => {
    const bin = (name: string) => join(folder, "node_modules/.bin", name);
    execFileSync(bin("nyc"), ["--cache=false", "--reporter=json", bin("mocha"), "--timeout=60000"], {
      cwd: folder,
    });
    const [nyc] = Object.values<Record<string, Record<string, never>>>(
      JSON.parse(readFileSync(join(folder, "coverage/coverage-final.json"), "utf8")),
    );
    const expected = (map: string, counts: string) =>
      Object.entries(nyc![map]!)
        .map(([id, site]) => {
          const { end } = site["loc"] ?? site;
          return `${end["line"]}:${end["column"]} x${nyc![counts]![id]}`;
        })
        .sort();

    const countsOnly = await record(folder, RUNNERS.mocha, "--counts-only");
    assert.ok(!countsOnly.run.stackTree && countsOnly.run.tests.every((t) => !t.stackNodes && !t.callSets));
    await runFaultlens(folder, "why", "--budget=0", "--out=why.json", "--", ...RUNNERS.mocha);
    const why = { run: readRunFile(join(folder, "why.json")) };
    for (const { run } of [recorded, countsOnly, why]) {
      const actual = (elements: Element[], kind: "counts" | "statementCounts") => {
        const totals = elements.map(() => 0);
        for (const row of [...run.tests, ...run.shared])
          for (const [id, count] of row[kind]) totals[id]! += count;
        return elements.map(({ endLine, endColumn }, id) => `${endLine}:${endColumn} x${totals[id]}`).sort();
      };
      assert.deepEqual(actual(run.functions, "counts"), expected("fnMap", "f"));
      assert.deepEqual(actual(run.statements, "statementCounts"), expected("statementMap", "s"));
    }
  });
});

describe("code that notices how it is run", () => {
  it("passes its own checks, as it does without the recorder", async () => {
    const folder = suiteOf("sensitive.cjs");
    const command = [...RUNNERS.mocha, "--check-leaks"];
    execFileSync(join(folder, "node_modules/.bin/mocha"), command.slice(1), { cwd: folder });
    const { run, status, stdout, warnings } = await record(folder, command);
    assert.equal(status, 0, stdout);
    assert.deepEqual(warnings, []);
    assert.ok(run.tests.length > 8 && run.tests.every(({ counts }) => counts.length > 0));
  });

  it("sees only its own calls when it spies on regular expressions", async () => {
    const tests = `const lib = require("../src/lib.js");
      require("node:test")("spies", (t) => {
        const { test } = RegExp.prototype;
        let calls = 0;
        RegExp.prototype.test = function (text) { calls++; return test.call(this, text); };
        t.after(() => {});
        require("node:fs").readFileSync(__filename);
        lib.isWord("a");
        RegExp.prototype.test = test;
        require("node:assert").equal(calls, 1);
      });`;
    const files = { "src/lib.js": "exports.isWord = (text) => /^[a-z]+$/.test(text);", "test/a.js": tests };
    const { status, stdout } = await record(project(files), RUNNERS["node:test"]);
    assert.equal(status, 0, stdout);
  });

  it("can be called through an import cycle before its module has run", async () => {
    const files = {
      "src/a.js": `import "./b.js";\nexport function early() { return 1; }`,
      "src/b.js": `import { early } from "./a.js";\nexport const value = early();`,
      "test/a.js": `import { early } from "../src/a.js";\nit("works", () => void early());`,
    };
    const { run, test } = await record(project(files, { type: "module" }), RUNNERS.mocha);
    assert.deepEqual(
      [countsOf(run, test("works")), countsOf(run, run.shared.at(-1)!)],
      [{ early: 1 }, { early: 1 }],
    );
  });

  for (const runner of ["jest", "vitest"] as const) {
    it(`keeps positions in stack traces, function text and module mocks under ${runner}`, async () => {
      const mocks = runner === "jest" ? "jest" : "vi";
      const take = runner === "jest" ? "require" : "await import";
      const give = (name: string) => (runner === "jest" ? `exports.${name} =` : `export const ${name} =`);
      const files = {
        "src/rate.js": `${give("rate")} () => 1;`,
        "src/lib.js": `const { rate } = ${take}("./rate.js");\n${give("price")} (n) => n * rate();\n${give("twice")} (n) => n * 2;\n${give("fail")} (n) => { if (n) throw new Error("here"); };`,
        "a.test.js": `${mocks}.mock("./src/rate.js", () => ({ rate: () => 3 }));
          const lib = ${take}("./src/lib.js");
          it("mocks", () => expect(lib.price(2)).toBe(6));
          it("reloads", async () => { ${mocks}.resetModules(); expect((${take}("./src/lib.js")).price(1)).toBe(3); });
          it("stringifies", () => expect(new Function("return " + lib.twice)()(4)).toBe(8));
          it("throws", () => lib.fail(1));`,
      };
      const { run, test } = await record(project(files), RUNNERS[runner]);
      assert.deepEqual(
        run.tests.map(({ outcome }) => outcome),
        ["passed", "passed", "passed", "failed"],
      );
      assert.deepEqual(
        [countsOf(run, test("mocks")), countsOf(run, test("reloads"))],
        [{ price: 1 }, { price: 1 }],
      );
      const column = files["src/lib.js"].split("\n")[3]!.indexOf("new Error") + 1;
      assert.match(test("throws").error!.stack!, new RegExp(`src/lib\\.js:4:${column}\\b`));
    });
  }
});

describe("explosions", () => {
  let recorded: Recorded;
  before(async () => {
    const lib = `function split(n) { if (n > 0) { left(n - 1); right(n - 1); } }
      function left(n) { split(n); }
      function right(n) { split(n); }
      class Point { norm() { return leaf(); } }
      function leaf() {}
      function spin(point, times) { for (let i = 0; i < times; i++) point.norm(); }
      function scatter(times) { for (let i = 0; i < times; i++) new Point().norm(); }
      module.exports = { split, Point, spin, scatter };`;
    const tests = `const lib = require("../src/lib.js");
      const used = () => { gc(); gc(); const { heapUsed, arrayBuffers } = process.memoryUsage(); return heapUsed + arrayBuffers; };
      it("few calls", () => lib.spin(new lib.Point(), 1e3));
      it("many calls", () => {
        lib.spin(new lib.Point(), 1e3);
        const before = used();
        lib.spin(new lib.Point(), 1e7 - 1e3);
        console.log("grew by", used() - before);
      });
      it("many stacks", () => lib.split(18));
      it("many receivers", () => lib.scatter(200000));
      it("comes after", () => lib.split(1));`;
    recorded = await record(project({ "src/lib.js": lib, "test/a.js": tests }), [
      ...RUNNERS.mocha,
      "--expose-gc",
    ]);
  });

  it("take no more memory for ten million calls than for a thousand", () => {
    const [few, many] = [recorded.test("few calls"), recorded.test("many calls")];
    assert.equal(countsOf(recorded.run, many).leaf, 1e7);
    assert.deepEqual([many.stackNodes, many.callSets], [few.stackNodes, few.callSets]);
    // The allowance is for the engine's optimised code. One byte a call would be ten megabytes.
    assert.ok(Number(/grew by (-?\d+)/.exec(recorded.stdout)![1]) < 500_000, recorded.stdout);
  });

  it("are capped, marked and reported, while counts stay exact", () => {
    const [stacks, receivers] = [recorded.test("many stacks"), recorded.test("many receivers")];
    assert.deepEqual([stacks.truncated, receivers.truncated], [["stacks"], ["calls"]]);
    assert.ok(stacks.stackNodes!.length <= 50_000);
    assert.deepEqual(countsOf(recorded.run, stacks), {
      split: 2 ** 19 - 1,
      left: 2 ** 18 - 1,
      right: 2 ** 18 - 1,
    });
    assert.equal(countsOf(recorded.run, receivers)["Point.norm"], 200_000);
    assert.match(recorded.stderr, /truncated-traces.*50,000.*"many stacks", "many receivers"/);
  });

  it("leave the next test whole", () => {
    const test = recorded.test("comes after");
    assert.deepEqual(
      [test.truncated, stacksOf(recorded.run, test)],
      [undefined, ["split / left / split", "split / right / split"]],
    );
  });
});
