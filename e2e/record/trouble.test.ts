// Hangs, signals and the recorder's own trouble, none of which may pass for something else.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { project, record, runFaultlens, RUNNERS, startFaultlens, testFile } from "./project.ts";
import { readRunFile, summaryOf } from "./run-file.ts";

const OUT = "faultlens-run.json.gz";
const { mocha } = RUNNERS;
const LIB = `exports.fine = function fine() { return 1; };
exports.spin = function spin(onLap) {
  for (let n = 1; n !== 0; n = (n % 7) + 1) onLap();
};
exports.wait = function wait() { return new Promise(() => setInterval(Date.now, 1e4)); };
exports.fail = function fail() { throw new Error("here"); };`;
const suite = (tests: string, more = {}) =>
  project({
    "src/lib.js": LIB,
    "test/a.js": testFile("mocha", `it("ends", () => void lib.fine()); ${tests}`),
    ...more,
  });

async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await sleep(50);
}

/** A process that has ended but was never collected, as happens in containers, is not alive. */
function isAlive(pid: string): boolean {
  return /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);
}

/** Sends one SIGINT once the tests have written the ids of their processes, and waits until all of those are gone. */
async function interrupt(folder: string, values: string[]) {
  const { child, finished } = startFaultlens(folder, values);
  const pids = (): string =>
    existsSync(join(folder, "pids")) ? readFileSync(join(folder, "pids"), "utf8") : "";
  await until(() => !!pids() || child.exitCode !== null);
  child.kill("SIGINT");
  const output = await finished;
  await until(() => !pids().split(" ").some(isAlive));
  return { ...output, run: readRunFile(join(folder, OUT)) };
}

describe("one interrupt", { timeout: 300_000 }, () => {
  it("ends an endless loop beneath npm, with all that it started, and points at the loop", async () => {
    const folder = suite(
      `it("spins", () => {
        const stray = require("node:child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
        let [laps, since] = [0, process.cpuUsage()];
        lib.spin(() => {
          if (++laps % 1e5 || !since || process.cpuUsage(since).user < 8e5) return;
          since = require("node:fs").writeFileSync("pids", process.pid + " " + stray.pid);
        });
      });`,
      { "package.json": JSON.stringify({ scripts: { test: "mocha" } }) },
    );
    const { run, status, stdout, stderr } = await interrupt(folder, ["why", "--no-since"]);
    assert.notEqual(status, 0);
    assert.deepEqual(summaryOf(run), { ends: "passed: fine", spins: "failed: spin" });
    assert.match(stdout, /src\/lib\.js:3\b/);
    assert.equal(stderr.match(/ended before these finished/g)?.length, 1, stderr);
  });

  it("keeps the coverage of a test that waits for ever", async () => {
    const announce = `require("node:fs").writeFileSync("pids", String(process.pid))`;
    const folder = suite(
      `it("waits", () => { sleep(500).then(() => sleep(1)).then(() => ${announce}); return lib.wait(); });`,
    );
    const { run } = await interrupt(folder, ["record", "--", "mocha", "--timeout=0"]);
    assert.match(summaryOf(run).waits!, /^failed: wait/);
  });
});

describe("a runner that an open server keeps alive", () => {
  const leak = `require("node:net").createServer().listen(0, "127.0.0.1"); lib.fail();`;
  for (const [command, file] of [
    [mocha, testFile("mocha", `it("leaks", () => { ${leak} });`)],
    [RUNNERS.jest, testFile("jest", `it("leaks", () => { ${leak} });`)],
    [["qunit"], `const lib = require("../src/lib.js"); QUnit.test("leaks", () => { ${leak} });`],
  ] as const) {
    it(`is ended, and the answer printed: ${command[0]}`, async () => {
      const folder = project({ "src/lib.js": LIB, "test/a.test.js": file });
      const { status, stdout, stderr } = await record(folder, [...command]);
      assert.equal(status, 1);
      assert.match(stderr, /stayed alive.*TCPServerWrap/);
      assert.match(stdout, /faultlens recorded 0 passed, 1 failed[^]*src\/lib\.js:6/);
    });
  }
});

describe("a runner that ends by itself, seconds after its last test", { concurrency: true }, () => {
  const server = `const server = require("node:net").createServer().listen(0, "127.0.0.1");`;
  for (const [what, late] of Object.entries({
    "a timer": "setTimeout(lib.fail, 4500)",
    "an interval": "let laps = 0; setInterval(() => ++laps === 9 && lib.fail(), 500)",
    "a child process": `require("node:child_process").exec("sleep 4.5", lib.fail)`,
    "a timer that keeps nothing alive": `${server} setTimeout(() => server.close(lib.fail), 4500).unref()`,
  })) {
    it(`is left to fail in ${what}`, async () => {
      const { status, stdout, warnings } = await record(
        suite(`it("starts work", () => { ${late}; });`),
        mocha,
      );
      assert.notEqual(status, 0);
      assert.ok(!warnings.includes("kept-alive"));
      assert.match(stdout, /Uncaught exception after "starts work"[^]*src\/lib\.js:6/);
    });
  }
});

describe("the recorder's own trouble", () => {
  it("fails a run whose journal can't be written, and keeps the older run file", async () => {
    const folder = suite(`for (let n = 0; n < 400; n++) it("passes " + n, () => void lib.fine());`, {
      [OUT]: "older",
    });
    const command = ["sh", "-c", "ulimit -f 32; mocha --timeout=0"];
    const { status, stdout, stderr } = await runFaultlens(folder, "record", "--", ...command);
    assert.match(stdout, /401 passing/);
    assert.match(stderr, /Can't keep the recording in .*EFBIG.*set TMPDIR/);
    assert.deepEqual([status, readFileSync(join(folder, OUT), "utf8")], [1, "older"]);
  });

  it("does without a cache that can't be written", async () => {
    const spoil = `const { cacheFolder } = JSON.parse(process.env.FAULTLENS_RECORDING); fs.rmSync(cacheFolder, { recursive: true })`;
    const { run, warnings } = await record(suite(""), ["sh", "-c", `node -e '${spoil}' && mocha`]);
    assert.deepEqual([summaryOf(run), warnings], [{ ends: "passed: fine" }, []]);
  });

  it("leaves its frames out of printed stack traces", async () => {
    const tests = `it("in a timer", (done) => void setTimeout(lib.fail)); it("in a load", () => require("../src/bad.js"));`;
    const folder = suite(tests, { "src/bad.js": `require("./lib.js").fail();` });
    const { stdout } = await record(folder, [...mocha, "--full-trace"]);
    assert.match(stdout, /listOnTimeout[^]*src\/bad\.js:1/);
    assert.doesNotMatch(stdout, /preload\.cjs/);
  });
});

describe("a time-out", () => {
  // So that no clock decides, these tests say themselves that they are late: one if the library has probes.
  const tests = `const late = () => { throw new Error("Timeout of 2000ms exceeded."); };
    const work = () => { for (let n = 0; n < 1e7; n++) lib.fine(); };
    const hasProbes = () => require("node:vm").runInNewContext("Function.prototype.toString").call(lib.fine) !== String(lib.fine);
    it("is slowed", () => { work(); if (hasProbes()) late(); });
    it("is slow", () => { work(); late(); });
    it("only waits", () => { lib.fine(); late(); });`;
  const warningIn = (folder: string) =>
    readRunFile(join(folder, OUT)).warnings.find(({ code }) => code === "slowed-by-recording")?.message;

  it("is suspect if the test was busy in recorded code", async () => {
    const folder = suite(tests);
    await record(folder, mocha);
    assert.match(warningIn(folder)!, /If they pass without it.*: "is slowed", "is slow"\.$/);
  });

  it("is no failure for why if the test passes without probes", async () => {
    const folder = suite(tests);
    await runFaultlens(folder, "why", "--no-since", "--budget=0.001", "--", ...mocha);
    assert.match(warningIn(folder)!, /only because they were recorded.*: "is slowed"\.$/);
    const outcomes = readRunFile(join(folder, OUT)).tests.map(({ outcome }) => outcome);
    assert.deepEqual(outcomes, ["passed", "passed", "failed", "failed"]);
  });
});
