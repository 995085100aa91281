// The options of `faultlens record`, and what it does when things go wrong.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { root } from "../support/cli.ts";
import { project, record, runFaultlens, RUNNERS, startFaultlens, testFile } from "./project.ts";
import { readRunFile, type RunFile } from "./run-file.ts";

const OUT = "faultlens-run.json.gz";
const { mocha } = RUNNERS;

const shop = (tests = `it("works", () => assert.equal(lib.total(), 3));`, more = {}) =>
  project({
    "src/lib.js": `exports.total = () => require("./tax.js").tax() + require("../vendor/node_modules/fee").fee();\nexports.fail = () => { throw new Error("here"); };`,
    "src/tax.js": "exports.tax = () => 1;",
    "vendor/node_modules/fee/index.js": "exports.fee = () => 2;",
    "test/a.js": testFile("mocha", tests),
    ...more,
  });
const filesOf = (run: RunFile) => [...new Set(run.functions.map(({ file }) => file))];

describe("record", { concurrency: 2 }, () => {
  it("says that nothing failed, adds only the run file, and can serve as a baseline", async () => {
    const folder = shop();
    const before = readdirSync(folder);
    const { status, stdout, run } = await record(folder, mocha);
    assert.equal(status, 0);
    assert.match(stdout, /1 passing[^]*No test failed[^]*faultlens-run\.json\.gz/);
    assert.deepEqual(readdirSync(folder).sort(), [...before, OUT].sort());
    assert.deepEqual(filesOf(run), ["src/lib.js", "src/tax.js"]);

    const later = await record(
      shop(`it("works", () => lib.fail());`),
      mocha,
      "--baseline",
      join(folder, OUT),
    );
    assert.match(later.stdout, /^src\/lib\.js:2:\d+ in fail /m);
    assert.match(later.test("works").error!.stack!, /src\/lib\.js:2:30\b/);
  });

  it("reads a baseline that the new run replaces as it was before", async () => {
    const folder =
      shop(`it("breaks", () => existsSync("broken") && lib.fail()); it("was broken", () => lib.fail());
      it("works", () => void lib.total()); const { existsSync } = require("node:fs");`);
    await record(folder, mocha);
    writeFileSync(join(folder, "broken"), "");
    await record(folder, mocha, "--baseline", `./${OUT}`);
    const { stdout } = await runFaultlens(folder, "rank");
    assert.match(stdout, /1 failing, 1 passing, 1 set aside/);
  });

  it("writes a readable file whatever tests put in their text or on prototypes", async () => {
    const tests = String.raw`before(() => { Object.defineProperty(Object.prototype, "toJSON", { value: () => 1 }); });
      it("half \ud83d", () => { lib.total(); throw new Error("\ude00 😀 \\ud83d"); });`;
    const { stdout, test } = await record(shop(tests), mocha);
    assert.equal(test("half \uFFFD").error!.message, "\uFFFD 😀 \\ud83d");
    assert.match(stdout, /x half \uFFFD /);
  });

  it("takes any stack trace, and any line ending, in its stride", async () => {
    const tests = `it("odd", () => { throw Object.assign(new Error("x"), { stack: "x\\n    at f (file:///a%2Fb:1:2)" }); });
      it("later", () => require("../src/ends.js").fail());`;
    const ends = `// \u2028\r\n;\rexports.fail = () => { throw new Error("here"); };`;
    const { test } = await record(shop(tests, { "src/ends.js": ends }), mocha);
    assert.match(test("odd").error!.stack!, /file:\/\/\/a%2Fb:1:2/);
    assert.match(test("later").error!.stack!, /src\/ends\.js:4:30\b/);
  });

  it("exits with the command's status, and writes plain JSON without sources on request", async () => {
    const folder = shop(
      `it("one", () => lib.fail()); it("two", () => lib.fail()); it("three", () => lib.fail());`,
    );
    const { status } = await runFaultlens(
      folder,
      "record",
      "--out=runs/a.json",
      "--no-sources",
      "--",
      ...mocha,
    );
    assert.equal(status, 3);
    assert.equal(JSON.parse(readFileSync(join(folder, "runs/a.json"), "utf8")).sources, undefined);
  });

  for (const [flags, files] of [
    [
      ["--include", "./src/"],
      ["src/lib.js", "src/tax.js"],
    ],
    [["--include", "tax.js"], ["src/tax.js"]],
    [["--exclude", "src/t*"], ["src/lib.js"]],
    [["--include", "vendor/node_modules/fee"], ["vendor/node_modules/fee/index.js"]],
  ]) {
    it(`chooses code with ${flags!.join(" ")}`, async () => {
      assert.deepEqual(filesOf((await record(shop(), mocha, ...flags!)).run), files);
    });
  }

  it("leaves out build scripts, and test files wherever they are", async () => {
    const folder = shop(undefined, {
      "build.js": "(function build() {})();",
      "src/checks.js": testFile("mocha", `it("x", () => void lib.total());`),
    });
    const { run } = await record(folder, ["sh", "-c", "node build.js && mocha src/checks.js"]);
    assert.deepEqual(filesOf(run), ["src/lib.js", "src/tax.js"]);
  });

  it("follows built code to its source, for --include and in stack traces", async () => {
    const source = 'interface Unused {}\n\nexport function fail(): never {\n  throw new Error("here");\n}';
    const tests = `it("throws", () => require("../dist/typed.js").fail());`;
    const build = "esbuild src/typed.ts --bundle --minify --format=cjs --sourcemap --outdir=dist && mocha";
    const folder = shop(tests, { "src/typed.ts": source });
    const { run, test } = await record(folder, ["sh", "-c", build], "--include=*.ts");
    assert.deepEqual(
      run.functions.map(({ name, file, line }) => [name, file, line]),
      [["fail", "src/typed.ts", 3]],
    );
    assert.deepEqual(test("throws").counts, [[0, 1]]);
    assert.match(test("throws").error!.stack!, /\(src\/typed\.ts:4:9\)/);
  });

  it("runs a file that it can't instrument as it is, with a warning", async () => {
    const compiler = `require.extensions[".coffee"] = (module, file) => module._compile("exports.one = () => 1", file);`;
    const tests = `${compiler} it("works", () => assert.equal(require("../src/odd.coffee").one() + lib.total(), 4));`;
    const { status, stderr, warnings } = await record(
      shop(tests, { "src/odd.coffee": "exports.one = -> 1" }),
      mocha,
    );
    assert.deepEqual([status, warnings], [0, ["not-instrumented"]]);
    assert.match(stderr, /src\/odd\.coffee/);
  });

  for (const [values, expected, why] of [
    [["--", "node", "-e", "0"], 1, /no test ran/],
    [["--", "node", "-e", "process.exit(7)"], 7, /no test ran/],
    [["--include=elsewhere", "--", ...mocha], 1, /none of the chosen code/],
    [["--", "no-such-program"], 127, /no such command/],
    [["--", "npm test"], 127, /leave out the quotes/],
    [["--baseline=missing.json", "--", ...mocha], 1, /missing\.json cannot be read/],
    [["--out=src", "--", ...mocha], 1, /not a regular file/],
    [[], 2, /missing required argument/],
  ] as const) {
    it(`keeps an older run file, and says why, for: ${values.join(" ")}`, async () => {
      const folder = shop(undefined, { [OUT]: "older" });
      const { status, stderr } = await runFaultlens(folder, "record", ...values);
      assert.equal(status, expected);
      assert.match(stderr, why);
      assert.equal(readFileSync(join(folder, OUT), "utf8"), "older");
    });
  }

  it("puts an interrupted run beside an older one", async () => {
    const tests = `it("ends", () => void lib.total()); it("hangs", () => { console.log("waiting"); return sleep(6e4); });`;
    const folder = shop(tests, { [OUT]: "older" });
    const { child, finished } = startFaultlens(folder, ["record", "--", ...mocha, "--reporter=json"]);
    await once(child.stdout, "readable");
    child.kill("SIGTERM");
    assert.notEqual((await finished).status, 0);
    assert.equal(readFileSync(join(folder, OUT), "utf8"), "older");
    const { tests: recorded, warnings } = readRunFile(join(folder, `partial-${OUT}`));
    assert.deepEqual(
      [recorded.map(({ outcome }) => outcome), warnings[0]!.code],
      [["passed", "failed"], "interrupted"],
    );
  });

  it("finds the example's bug", async () => {
    const example = join(root, "pkg/generated");
    const { stdout } = await runFaultlens(example, "rank", "example.json.gz", "--format=json");
    const [{ name, rank }] = JSON.parse(stdout).ranking;
    assert.deepEqual([name, rank], ["ascending", 1]);
  });
});
