import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { mock, test } from "node:test";
import { load } from "faultlens";
import { faultlens, root, scratchFolder } from "../support/cli.ts";
import { bugZip, dataPath, needsData } from "../support/data.ts";

const TABLE_1 =
  "test,a,b,c,d,results\nt1,2,0,2,1,0\nt2,0,3,1,2,0\nt3,2,2,0,0,0\nt4,2,0,2,0,1\nt5,3,2,0,1,1\nt6,0,1,2,0,1\n";

const available = (run) =>
  run
    .techniques()
    .filter(({ unavailable }) => !unavailable)
    .map(({ id }) => id);
const reopened = (run, format) => load({ path: "saved", data: run.exportRun(format).bytes });
const scores = (run) =>
  run
    .rank({ technique: "ochiai" })
    .ranking.map(({ name, file, line, rank, score }) => `${file}:${name}:${line} ${rank} ${score}`)
    .sort();

test("the thesis's Table 1 as a CSV ranks as its run file does", needsData, async () => {
  const typed = await load({ path: "table.csv", data: Buffer.from(TABLE_1) });
  const expected = await load(dataPath("worked/thesis-table-1.json"));
  assert.ok(available(expected).length > 10);
  for (const technique of available(expected))
    assert.deepEqual(typed.rank({ technique }), expected.rank({ technique }));
});

test("TCM and GZoltar's folder hold the same matrix", needsData, async () => {
  for (const path of ["cart.tcm", "gzoltar"]) {
    const { ranking } = (await load(dataPath("matrices", path))).rank({ technique: "ochiai" });
    assert.deepEqual(
      ranking.map(({ line, ef, ep }) => [line, ef, ep]),
      [
        [9, 2, 0],
        [15, 1, 1],
        [3, 1, 2],
      ],
    );
  }
});

test("a run file keeps every ranking and the selection; TCM and CSV keep Ochiai's", needsData, async () => {
  for (const input of [dataPath("shop/files/nyc-per-test"), bugZip("Bower-1")]) {
    const run = await load(input);
    run.select({ setAside: [1], exclude: ["**/money.js"] });
    const saved = await reopened(run, "run");
    assert.deepEqual(saved.selection, run.selection);
    for (const technique of available(run))
      assert.deepEqual(saved.rank({ technique }), run.rank({ technique }));
    for (const format of ["tcm", "csv"] as const) {
      assert.deepEqual(scores(await reopened(run, format)), scores(run), format);
      assert.equal(run.exportRun(format).warnings[0].code, "lossy-export");
    }
  }
});

test("a matrix is written in pieces, and a failure to write one stops the export", async () => {
  const functions = Array.from({ length: 5000 }, (_, id) => ({ name: `f${id}` }));
  const tests = functions.slice(-600).map(({ name }, id) => ({ name, outcome: "failed", counts: [[id, 7]] }));
  const data = Buffer.from(JSON.stringify({ format: "faultlens-run", version: 1, functions, tests }));
  const run = await load({ path: "run.json", data });
  const pieces: Uint8Array[] = [];
  run.writeRun((piece) => pieces.push(piece), "csv");
  assert.ok(pieces.length > 4 && pieces.every(({ length }) => length <= 1 << 20));
  const lastRow = Buffer.concat(pieces).toString().trimEnd().split("\n").at(-1);
  assert.equal(lastRow, `f4999,failed${",0".repeat(599)},7${",0".repeat(4400)}`);

  const write = mock.fn(() => assert.fail("the disk is full"));
  assert.throws(() => run.writeRun(write, "csv"), /the disk is full/);
  assert.equal(write.mock.callCount(), 1);
  assert.equal(run.summary().tests.failed, 600);
});

const needsFlitsr = { skip: spawnSync("flitsr", ["--help"]).error ? "FLITSR is not installed" : false };

test("FLITSR reads our TCM", needsFlitsr, () => {
  const cwd = scratchFolder();
  const inputs = ["by-title.json", "mocha.json", "fix.diff"].map((name) =>
    join(root, "crate/tests/fixtures", name),
  );
  assert.equal(faultlens(["export", ...inputs, "--out", "run.tcm"], { cwd }).status, 0);
  const { stdout, stderr } = spawnSync("flitsr", ["run.tcm", "--sbfl", "--metric", "ochiai"], {
    cwd,
    encoding: "utf8",
  });
  assert.match(stdout, /^Faulty grouping: 1\.0 \[\n.*src\/clock\.js.*6.*FAULT/, stderr);
});
