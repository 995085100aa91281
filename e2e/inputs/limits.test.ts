/** Small gzips that unpack to more than a limit. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { load } from "faultlens";
import { cliPath, scratchFolder } from "../support/cli.ts";

const MIB = 1 << 20;
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";

/** Gzip members may follow one another, so one compressed block serves any number of times. */
function repeated(start: string, block: string | Uint8Array, times: number, end = ""): Uint8Array {
  return Buffer.concat([gzipSync(start), ...Array(times).fill(gzipSync(block)), gzipSync(end)]);
}

const RUN = '{"format":"faultlens-run","version":1,';
const TEST = '{"name":"t","outcome":"failed","counts":[]}';
const columns = (count: number) => Array.from({ length: count }, (_, index) => `,f${index}`).join("");

const CASES: Record<string, [RegExp, () => Uint8Array]> = {
  "8 GiB of zeros": [/1 GiB/, () => repeated("", new Uint8Array(16 * MIB), 512)],
  "a run file padded to 8 GiB": [/1 GiB/, () => repeated(RUN, " ".repeat(16 * MIB), 512)],
  "tests in a run file": [
    /500,000 tests/,
    () => repeated(`${RUN}"functions":[],"tests":[`, `${TEST},`.repeat(1000), 500, `${TEST}]}`),
  ],
  "tests in a table": [/500,000 tests/, () => repeated("test,f,outcome\n", "t,1,failed\n".repeat(1000), 501)],
  "tests in Mocha's report": [
    /500,000 tests/,
    () =>
      repeated(
        '{"stats":{"suites":1},"failures":[],"passes":[',
        '{"fullTitle":"t"},'.repeat(1000),
        500,
        '{"fullTitle":"t"}]}',
      ),
  ],
  "functions in a run file": [
    /2,000,000 elements/,
    () => repeated(`${RUN}"functions":[`, '{"name":"f"},'.repeat(1000), 2001),
  ],
  "functions in Istanbul's JSON": [
    /2,000,000 elements/,
    () => repeated('{"a.js":{"fnMap":{', '"0":{},'.repeat(1000), 2001),
  ],
  "lines in lcov": [/2,000,000 elements/, () => repeated("TN:t\nSF:a.js\n", "DA:1,1\n".repeat(1000), 2001)],
  "counts in a table": [
    /200,000,000 non-zero counts/,
    () => repeated(`test,outcome${columns(10_000)}\n`, `t,failed${",1".repeat(10_000)}\n`, 20_001),
  ],
  "frames in a run file": [
    /50,000,000 steps/,
    () =>
      repeated(
        `${RUN}"functions":[],"tests":[${TEST.slice(0, -1)},"error":{"stack":"`,
        "\\n".repeat(MIB),
        48,
        '"}}]}',
      ),
  ],
  "zips five deep": [
    /nested 4 deep/,
    () => [1, 2, 3, 4, 5].reduce((inner) => zipSync({ inner }), new Uint8Array([1])),
  ],
};

for (const [name, [limit, make]] of Object.entries(CASES)) {
  test(`${name}: refused by the limit's name, in under 2 GiB`, () => {
    const cwd = scratchFolder({ input: make() });
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      ["--import", PRINT_PEAK, cliPath, "rank", "input"],
      { cwd, encoding: "utf8" },
    );
    assert.equal(status, 1);
    assert.match(stderr, limit);
    const peakKib = Number(stdout);
    assert.ok(peakKib > 0 && peakKib < 2 * MIB, `${peakKib} KiB`);
  });
}

test("the engine still works after a refusal", async () => {
  await assert.rejects(load({ path: "input", data: CASES["tests in a table"][1]() }), { code: "over-limit" });
  const run = await load({ path: "input", data: Buffer.from("test,f,outcome\nt,5000000000,failed\n") });
  assert.equal(run.rank({ technique: "ochiai" }).ranking[0].score, 1);
});
