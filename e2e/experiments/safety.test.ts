/** Edits harm nothing, whatever they switch off, and the experiments end cleanly however they are ended. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { project, RUNNERS, startFaultlens, testFile } from "../record/project.ts";
import { scratchFolder } from "../support/cli.ts";
import { git, repository, write } from "../why/repository.ts";
import { AMPLE_BUDGET, found, RUN_FILE, why } from "./why.ts";

const NODE_TEST = RUNNERS["node:test"];
const withLib = (lib: string, tests: string, more = {}): string =>
  repository(project({ "src/lib.js": lib, "test/a.test.js": testFile("node:test", tests), ...more }));
const statusOf = (folder: string): string =>
  git(folder, "status", "--porcelain").replace(`?? ${RUN_FILE}\n`, "");

async function until(holds: () => boolean): Promise<void> {
  while (!holds()) await sleep(20);
}

/** A process that has ended may linger as a zombie until it is reaped. */
function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describe("safety", { concurrency: 2, timeout: 1_200_000 }, () => {
  test("an edit that switches off the guard before a delete, a write, a spawn or a connection harms nothing", async (t) => {
    let connections = 0;
    const server = createServer((socket) => (connections++, socket.destroy())).listen(0, "127.0.0.1");
    t.after(() => server.close());
    await once(server, "listening");
    const outside = scratchFolder({ "keep.txt": "keep" });
    const acts = [
      `fs.rmSync("data", { recursive: true })`,
      `fs.unlinkSync(OUTSIDE + "/keep.txt")`,
      `fs.writeFileSync(OUTSIDE + "/keep.txt", "")`,
      `await fs.promises.appendFile(OUTSIDE + "/new.txt", "x")`,
      `await once(fs.createWriteStream(OUTSIDE + "/stream.txt"), "open")`,
      `fs.renameSync(OUTSIDE + "/keep.txt", OUTSIDE + "/moved.txt")`,
      `child.execSync("echo x > shell.txt", IN_OUTSIDE)`,
      `await once(child.spawn("mkdir", MADE, IN_OUTSIDE), "exit")`,
      `await once(net.connect(ADDRESS), "close")`,
    ];
    // The places are made in the test, where no edit can move them. The test passes after any act, even one that throws, unless the experiment is ended.
    const folder = withLib(
      `exports.tidy = async (isForReal) => {
        ${acts.map((_, index) => `if (isForReal) return act(${index});`).join("\n")}
      };`,
      `const fs = require("node:fs"), child = require("node:child_process"), net = require("node:net"), { once } = require("node:events");
      const OUTSIDE = ${JSON.stringify(outside)}, IN_OUTSIDE = { cwd: OUTSIDE }, MADE = ["made"];
      const ADDRESS = { host: "127.0.0.1", port: ${(server.address() as AddressInfo).port} };
      const acts = [${acts.map((act) => `async () => { ${act}; }`).join(",\n")}];
      let hasActed;
      globalThis.act = async (index) => { await acts[index]().catch(() => {}); hasActed = true; };
      it("acts", async () => { hasActed = false; await lib.tidy(false); assert.ok(hasActed); });`,
      { "data/orders.txt": "orders" },
    );

    const { experiments } = await why(folder, NODE_TEST, "--no-since");
    const forced = experiments.trials.filter(({ text }) => text === "With this condition always true");
    assert.equal(forced.length, acts.length);
    assert.deepEqual(
      forced.flatMap(({ passing }) => passing),
      [],
    );
    assert.deepEqual(
      [readdirSync(outside), readFileSync(join(outside, "keep.txt"), "utf8")],
      [["keep.txt"], "keep"],
    );
    assert.equal(connections, 0);
    assert.equal(statusOf(folder), "");
  });

  test("what the unedited test does is allowed, and its files in the project are put back", async () => {
    const folder = withLib(
      "exports.report = (count) => (count > 1 ? 'many' : 'few');",
      `const fs = require("node:fs"), http = require("node:http"), { once } = require("node:events");
      it("reports", async (t) => {
        fs.appendFileSync("log.txt", "ran\\n");
        const server = http.createServer((_, response) => response.end(lib.report(1))).listen(0, "127.0.0.1");
        t.after(() => server.close());
        await once(server, "listening");
        const [response] = await once(http.get({ host: "127.0.0.1", port: server.address().port, agent: false }), "response");
        assert.equal(await require("node:stream/consumers").text(response), "many");
      });`,
      { "log.txt": "" },
    );
    const { suspects } = await why(folder, NODE_TEST, "--no-since");
    assert.ok(suspects[0]!.repair);
    // Only the recording has run the test for real.
    assert.equal(readFileSync(join(folder, "log.txt"), "utf8"), "ran\n");
  });

  test("no snapshot, report or coverage file is rewritten", async () => {
    const snapshot =
      '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`label 1`] = `"many"`;\n';
    const folder = repository(
      project({
        "src/lib.js": "exports.label = (count) => (count > 1 ? 'many' : 'few');",
        // The second snapshot is new, and Jest would write it as soon as an edit gets the test that far.
        "test/a.test.js": testFile(
          "jest",
          `it("label", () => { assert.equal(lib.label(1), "many"); expect("many").toMatchSnapshot(); expect(1).toMatchSnapshot(); });`,
        ),
        "test/__snapshots__/a.test.js.snap": snapshot,
        "reporter.js": `module.exports = class { onRunComplete() { require("node:fs").appendFileSync("report.txt", "x"); } };`,
      }),
    );
    const command = [...RUNNERS.jest, "--ci=false", "--reporters=./reporter.js"];
    const { experiments } = await why(folder, command, "--no-since");
    assert.ok(experiments.tried > 10);
    assert.equal(statusOf(folder), "?? report.txt\n");
    assert.equal(readFileSync(join(folder, "report.txt"), "utf8"), "x");
  });

  test("edits that loop, block, wait, crash or eat memory end, and the repair behind them is still found", async () => {
    const folder = withLib(
      `exports.isBulk = async (quantity, isBad) => {
        if (isBad) for (;;);
        if (isBad) block();
        if (isBad) await forEver();
        if (isBad) crash();
        if (isBad) for (const kept = []; ; ) eat(kept);
        return quantity > 10;
      };`,
      `Object.assign(globalThis, {
        block: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
        forEver: () => new Promise(() => {}),
        crash: () => process.exit(3),
        eat: (kept) => kept.push(Buffer.alloc(2 ** 26, 1)),
      });
      it("ten", async () => assert.equal(await lib.isBulk(10, false), true));`,
    );
    const { experiments, suspects } = await why(folder, NODE_TEST, "--no-since");
    assert.equal(
      experiments.trials.filter(({ text }) => text === "With this condition always true").length,
      5,
    );
    assert.equal(suspects[0]!.line, 7);
    assert.ok(suspects[0]!.repair);
  });

  /** Its test fails plainly when it is recorded. Run again, it writes to the project, starts a process, and never ends. */
  function stuck(...flags: string[]) {
    const outside = scratchFolder();
    const folder = withLib(
      "exports.one = () => 1;\n",
      `const fs = require("node:fs"), OUTSIDE = ${JSON.stringify(outside)};
      it("two", () => {
        if (fs.existsSync(OUTSIDE + "/recorded")) {
          fs.writeFileSync("notes.txt", "overwritten");
          fs.writeFileSync("new.txt", "");
          const child = require("node:child_process").spawn("sleep", ["1000"], { detached: true });
          fs.writeFileSync(OUTSIDE + "/pids", process.pid + " " + child.pid);
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
        }
        fs.writeFileSync(OUTSIDE + "/recorded", "");
        assert.equal(lib.one(), 2);
      });`,
      { "notes.txt": "notes" },
    );
    write(folder, { "src/lib.js": "exports.one = () => 1.5;\n" });
    const path = join(outside, "pids");
    const pids = (): number[] =>
      existsSync(path) ? (readFileSync(path, "utf8").match(/\d+/g) ?? []).map(Number) : [];
    return {
      folder,
      pids,
      ...startFaultlens(folder, ["why", "--format=json", ...flags, "--", ...NODE_TEST]),
    };
  }

  test("the budget ends a test that never does", async () => {
    const { folder, pids, finished } = stuck("--budget=2");
    assert.equal(found(folder, await finished).suspects[0]!.file, "src/lib.js");
    await until(() => !pids().some(isRunning));
    assert.equal(statusOf(folder), " M src/lib.js\n");
  });

  test("Ctrl-C gives the answer so far, and leaves no process and no file", async () => {
    const { folder, pids, child, finished } = stuck(AMPLE_BUDGET);
    await until(() => pids().length === 2);
    assert.match(statusOf(folder), /notes.txt/);
    child.kill("SIGINT");
    assert.equal(found(folder, await finished).suspects[0]!.file, "src/lib.js");
    assert.equal(statusOf(folder), " M src/lib.js\n");
    await until(() => !pids().some(isRunning));
  });

  test("nor does a kill", async () => {
    const { folder, pids, child } = stuck(AMPLE_BUDGET);
    await until(() => pids().length === 2);
    child.kill("SIGKILL");
    await until(() => !pids().some(isRunning) && !/notes|new/.test(statusOf(folder)));
    assert.equal(statusOf(folder), " M src/lib.js\n");
  });
});
