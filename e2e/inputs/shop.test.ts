/** What Mocha, nyc, c8, Jest, Vitest and node:test really wrote for a small shop with a fault in `bulkRate`. */
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { load } from "faultlens";
import { dataPath, needsData } from "../support/data.ts";

const shop = (...paths: string[]) => paths.map((path) => dataPath("shop/files", path));
const ochiai = (run) => run.rank({ technique: "ochiai" });
const codes = (run) => run.summary().warnings.map(({ code }) => code);
const inMemory = (path: string, from: string) => ({ path, data: readFileSync(shop(from)[0]) });
const places = (run, level?) =>
  run.elements(level).map(({ file, line, column }) => `${file}:${line}:${column}`);

test("nyc's per-test folders rank the fault first, from Linux and from Windows", needsData, async () => {
  const report = ochiai(await load(shop("nyc-per-test")));
  const { name, file, line, rank, score, ef, ep } = report.ranking[0];
  assert.deepEqual(
    [name, file, line, rank, score.toFixed(3), ef, ep],
    ["bulkRate", "src/discount.js", 4, 1, "0.577", 2, 4],
  );
  assert.deepEqual(report.tests, { passed: 11, failed: 2, setAside: 1 });
  assert.deepEqual(ochiai(await load(shop("windows/nyc-per-test"))), report);
});

test("cumulative snapshots are subtracted", needsData, async () => {
  const run = await load(shop("mocha-hook-cumulative"));
  const { name, rank, ef, ep } = ochiai(run).ranking[0];
  assert.deepEqual([name, rank, ef, ep, codes(run)], ["bulkRate", 1, 2, 3, ["cumulative-coverage"]]);
});

test("every report of the suite gives lcov the same outcomes", needsData, async () => {
  const reports = [
    ...["results.json", "json-stream.ndjson", "npm-banner.json", "parallel.json", "xunit.xml"].map(
      (name) => `mocha/${name}`,
    ),
    ...["junit.xml", "results-istanbul.json", "results-v8.json"].map((name) => `vitest/${name}`),
    ...[
      "jest/results.json",
      "node-test/junit.xml",
      "windows/results-utf16le.json",
      "windows/results-utf8-bom.json",
    ],
  ];
  for (const report of reports) {
    const run = await load(shop("lcov/lcov.info", report));
    const { tests, ranking } = ochiai(run);
    assert.deepEqual(
      [tests, ranking[0].name, ranking[0].rank],
      [{ passed: 10, failed: 2, setAside: 1 }, "bulkRate", 1],
      report,
    );
    assert.match(run.tests()[2].name, /^Cart (> )?rejects qty <= 0 & "junk"$/, report);
  }
});

test("failed hooks are set-up failures, and a second done() fails its test", needsData, async () => {
  for (const report of ["edge.json", "edge-stdout-polluted.json", "edge-xunit.xml"]) {
    const named = ["twice calls done twice", "bad after e", "bad each a"];
    const coverage = named.map((title) => inMemory(`${title}.json`, "jest/babel/coverage-final.json"));
    const run = await load([...coverage, ...shop(`mocha/${report}`)]);
    assert.deepEqual(
      run.tests().map(({ outcome, hook }) => `${outcome} ${hook}`),
      ["passed false", "failed true", "failed false"],
      report,
    );
    assert.match(
      run.summary().warnings.find(({ code }) => code === "setup-failure").message,
      /2 set-up failures/,
    );
  }
});

test("sources name the anonymous functions", needsData, async () => {
  const run = await load([...shop("nyc-per-test"), dataPath("shop/project")]);
  const names = run.elements().map(({ name }) => name.replace(/_\d+/, ""));
  assert.deepEqual(names, [
    ...[
      "constructor",
      "add",
      "(anonymous) in add",
      "get size",
      "total",
      "(anonymous) in total",
      "(anonymous) in total",
    ],
    ...["countParts", "checkout", "bulkRate", "lineTotal", "round", "percent", "format"],
  ]);
  assert.equal(run.rank({ technique: "ochiai", level: "statement" }).ranking[0].name, "bulkRate");
});

test("a source map is applied as nyc's own report applies it", needsData, async () => {
  const twice = (from: string) => load([inMemory("a.json", from), inMemory("b.json", from)]);
  const raw = await twice(`ts-nyc/raw/${readdirSync(shop("ts-nyc/raw")[0])[0]}`);
  const reported = await twice("ts-nyc/fail/coverage-final.json");
  for (const level of ["function", "statement"])
    assert.deepEqual(places(raw, level), places(reported, level));
  assert.deepEqual(
    raw.elements().map(({ endLine }) => endLine),
    reported.elements().map(({ endLine }) => endLine),
  );
});

test("c8's functions are matched by position when its ids shift", needsData, async () => {
  const outcomes = {
    path: "o.csv",
    data: Buffer.from("test,outcome\nidshift-last,failed\nidshift-outer,passed\n"),
  };
  const run = await load([...shop("c8/idshift-last", "c8/idshift-outer"), outcomes]);
  const hits = ochiai(run).ranking.map(({ name, ef, ep }) => `${name} ${ef} ${ep}`);
  assert.deepEqual(
    [hits.sort(), codes(run)],
    [["helper 0 0", "inner 0 1", "last 1 0", "outer 0 1"], ["maps-disagree"]],
  );
});

test("wrapped entries, null positions and negative counts are read", needsData, async () => {
  const run = await load(shop("edited"));
  assert.deepEqual([run.summary().functions, codes(run).includes("unknown-counts")], [14, true]);
});

test("each file that cannot be ranked says why", needsData, async () => {
  const refusals = {
    "whole-suite-coverage": [
      /faultlens record/,
      ...[
        "jest/babel",
        "jest/v8-one",
        "jest/results.json",
        "jest/results-one-test.json",
        "nyc-raw",
        "c8/fail",
      ],
      ...[
        "vitest/v8",
        "vitest/istanbul",
        "vitest/v8-empty-report",
        "vitest/results-v8.json",
        "vitest/results-load-error.json",
      ],
      ...["lcov/as-written-empty-TN.info", "node-test"],
    ],
    "nothing-usable": [/c8/, "nyc-esm-empty", "v8-raw"],
    incomplete: [/no coverage yet/, "mocha", "jest/edge.json", "vitest/junit.xml"],
  };
  for (const [code, [message, ...paths]] of Object.entries(refusals)) {
    for (const path of paths) await assert.rejects(load(shop(path as string)), { code, message }, `${path}`);
  }
});
