// What a recording leaves out, warns of, and keeps of a test that never ends.
import assert from "node:assert/strict";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { buildSync } from "esbuild";
import { project, record, type Recorded, runFaultlens, RUNNERS, testFile } from "./project.ts";
import { countsOf, readRunFile, type RunFile } from "./run-file.ts";

const mochaSuite = (lib: string, tests: string) =>
  project({ "src/lib.js": lib, "test/a.js": testFile("mocha", tests) });

describe("tests inside a source file", () => {
  const tests = `test("doubles", () => { const two = double(1); if (two !== 2) throw new Error("wrong"); });`;
  const code = "export function double(n) { return n * 3; }";
  const SOURCES = {
    vitest: [
      `${code}\nif (import.meta.vitest) {\nconst { test } = import.meta.vitest;\n${tests}\n}`,
      RUNNERS.vitest,
    ],
    "node:test": [`${code}\nimport test from "node:test";\n${tests}`, ["node", "--test", "src/lib.js"]],
  } satisfies Record<string, [string, string[]]>;

  for (const [runner, [source, command]] of Object.entries(SOURCES)) {
    it(`are not recorded as its code under ${runner}`, async () => {
      const config = `export default { test: { includeSource: ["src/*.js"] } };`;
      const folder = project({ "src/lib.js": source, "vitest.config.js": config }, { type: "module" });
      const { run, test } = await record(folder, command);
      assert.deepEqual([test("doubles").outcome, countsOf(run, test("doubles"))], ["failed", { double: 1 }]);
      assert.deepEqual([...new Set(run.statements.map(({ line }) => line))], [1]);
    });
  }
});

describe("--exclude", () => {
  it("leaves the same files in record as in rank, by the names of their sources", async () => {
    const folder = project({
      "src/lib.js": `require("./words.js"); exports.run = () => require("./old/a.js").a();`,
      "src/words.js": "",
      "src/old/a.js": `exports.a = () => require("../test-helpers/fail.js")();`,
      "src/test-helpers/fail.js": `module.exports = () => { throw new Error("wrong"); };`,
      "test/a.js": testFile("mocha", `it("runs", () => lib.run());`, "../dist/lib.js"),
    });
    const build = { entryPoints: ["src/lib.js"], outdir: "dist", bundle: true, sourcemap: true };
    buildSync({ ...build, absWorkingDir: folder, platform: "node" });
    const flags = ["old", "dist", "words.js"].flatMap((glob) => ["--exclude", glob]);
    const ranked = async (...more: string[]) => {
      const { stdout } = await runFaultlens(folder, "rank", "-t", "ochiai", "--format", "json", ...more);
      return (JSON.parse(stdout) as { ranking: { file: string }[] }).ranking.map(({ file }) => file);
    };

    await record(folder, RUNNERS.mocha);
    assert.deepEqual(await ranked(...flags), ["src/lib.js"]);
    const { stderr } = await record(folder, RUNNERS.mocha, ...flags);
    assert.deepEqual(await ranked(), ["src/lib.js"]);
    assert.doesNotMatch(stderr, /words\.js/);
  });
});

describe("work that outlives its test", () => {
  let recorded: Recorded;
  before(async () => {
    const lib = `exports.tick = () => {};
      exports.after = async (gate) => { await gate; exports.tick(); };`;
    const tests = `let open, work;
      const timer = () => {
        let done;
        const handle = setInterval(() => done?.(lib.tick(), clearInterval(handle)));
        work = () => new Promise((resolve) => { done = resolve; });
      };
      const call = () => { const pending = lib.after(new Promise((done) => { open = done; })); work = () => (open(), pending); };
      const [passes, fails] = [() => work(), () => work().then(() => assert.fail())];
      it("harmless timer", timer); it("a", passes);
      it("harmless call", call); it("b", passes);
      it("timer of a failure", () => assert.fail(timer())); it("c", passes);
      it("timer before a failure", timer); it("d", fails);
      it("call before a failure", call); it("e", fails);
      it("call of a failure", () => assert.fail(call())); it("f", passes);`;
    recorded = await record(mochaSuite(lib, tests), RUNNERS.mocha);
  });

  it("is reported only where it touches a failure, with advice", () => {
    const { message } = recorded.run.warnings.find(({ code }) => code === "leaked-work")!;
    assert.match(
      message,
      /await or stop the work in: "timer before a failure", "call before a failure", "call of a failure"\.$/,
    );
  });
});

describe("a test that is killed in an endless loop", () => {
  /** Returns true until the recorder has had both the time and the laps to save several times. */
  const dying = `let [laps, phases, since] = [0, 0, Date.now()];
    const goesOn = () => {
      if (++laps > 1000 && Date.now() - since > 250) [laps, phases, since] = [0, phases + 1, Date.now()];
      return phases < 4 || process.kill(process.pid, "SIGKILL");
    };`;
  const lib = `exports.outer = (goesOn) => {
    for (let turn = 0; turn < 2; turn++)
      while (goesOn())
        for (let i = 0; i < 20000; i++) exports.inner();
    };
    exports.inner = () => {};`;

  it("points at that loop, and not those around or inside it", async () => {
    const folder = mochaSuite(lib, `${dying} it("spins", () => lib.outer(goesOn));`);
    const { test } = await record(folder, RUNNERS.mocha);
    assert.match(test("spins").error!.message, /loop at src\/lib\.js:3\./);
  });

  it("keeps its coverage if the loop is the test's own", async () => {
    const folder = mochaSuite(lib, `${dying} it("spins", () => { while (goesOn()) lib.inner(); });`);
    const { run, test } = await record(folder, RUNNERS.mocha);
    assert.deepEqual(Object.keys(countsOf(run, test("spins"))), ["inner"]);
  });
});

describe("why", () => {
  it("keeps the order and the leaks that record does, and stacks and calls only if asked", async () => {
    const lib = `exports.inner = () => 1;
      exports.outer = async (gate) => { exports.inner(); await gate; return [...exports.steps()]; };
      exports.steps = function* () { yield exports.inner(); };`;
    const tests = `let open, late;
      it("leaks", () => { late = lib.outer(new Promise((done) => { open = done; })); });
      it("fails", async () => { open(); await late; await lib.outer(); lib.inner(); assert.fail(); });`;
    const folder = mochaSuite(lib, tests);
    const why = async (...flags: string[]) => {
      await runFaultlens(folder, "why", "--budget=0", "--out=why.json", ...flags, "--", ...RUNNERS.mocha);
      return readRunFile(join(folder, "why.json"));
    };
    const { run, warnings } = await record(folder, RUNNERS.mocha);
    assert.deepEqual(warnings, ["leaked-work"]);
    assert.ok(run.tests[1]!.order!.stretches.length > 1);
    const coverage = ({ tests }: RunFile) => tests.map((test) => ({ ...test, error: undefined }));
    assert.deepEqual(coverage(await why("--stacks")), coverage(run));

    const usual = await why();
    for (const test of run.tests) {
      delete test.stackNodes;
      delete test.callSets;
    }
    assert.deepEqual([coverage(usual), usual.warnings], [coverage(run), run.warnings]);
  });
});
