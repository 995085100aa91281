import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "faultlens";
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import { root } from "../support/cli.ts";

const SAMPLE = join(root, "docs/samples/run-v1.json");
const fixture = (name) => join(root, "crate/tests/fixtures", name);
const file = (path, content) => ({ path, data: Buffer.from(content) });
const [PLAIN, ZIP] = [fixture("run.json"), bugsJsArchive()];
const PICTURE = file("a.jpg", Buffer.from("ffd8ffe000104a46494600", "hex"));

function runWith(outcome, counts = [[0, 1]]) {
  const tests = [
    { name: "first", outcome, counts },
    { name: "second", outcome: "passed", counts: [[0, 1]] },
  ];
  return JSON.stringify({ format: "faultlens-run", version: 1, functions: [{ name: "f" }], tests });
}

async function rank(inputs, options = {}, selection = undefined) {
  const run = await load(inputs);
  if (selection) run.select(selection);
  run.rank(options);
}

const REFUSED_INPUTS = {
  unreadable: () => rank(fixture("missing.json")),
  "corrupt-archive": () => rank(file("a.zip", ZIP.subarray(0, 900))),
  "malformed-file": () => rank(file("a.json", runWith("failed").slice(0, -9))),
  "nothing-usable": () => rank(PICTURE),
  incomplete: () => rank(fixture("mocha.json")),
  "no-outcomes": () => rank(fixture("lcov.info")),
  "whole-suite-coverage": () => rank([fixture("coverage-final.json"), fixture("mocha.json")]),
  "several-bugs": () => rank([file("Diary-1.zip", ZIP), file("Diary-2.zip", ZIP)]),
  "empty-baseline": () => load(PLAIN, { baseline: PICTURE }),
  "no-failing-test": () => rank(file("a.json", runWith("passed"))),
  "no-failing-coverage": () => rank(file("a.json", runWith("failed", []))),
  "no-failing-test-selected": () => rank(PLAIN, {}, { excludeTests: ["pads"] }),
  "no-statements": () => rank(PLAIN, { level: "statement" }),
  "no-stacks": () => rank(PLAIN, { technique: "ochiai:ef", weights: "stacks" }),
  "no-calls": () => rank(PLAIN, { technique: "sequences:ochiai" }),
  "no-statement-stacks": () => rank(SAMPLE, { technique: "wnfl", level: "statement", weights: "stacks" }),
  "no-statement-sequences": () => rank(SAMPLE, { technique: "sequences:ochiai", level: "statement" }),
  "unknown-group": () => rank(PLAIN, {}, { group: 9 }),
  "unknown-id": async () => (await load(PLAIN)).explain(999),
};

const WRONG_CALLS = {
  "invalid-argument": () => rank(PLAIN, { level: "line by line" }),
  "unknown-technique": () => rank(PLAIN, { technique: "ochai" }),
  "bad-formula": () => rank(PLAIN, { technique: "ef/(" }),
};

test("each refusal has its code, and says whether the call was wrong", async () => {
  for (const calls of [REFUSED_INPUTS, WRONG_CALLS]) {
    for (const [code, call] of Object.entries(calls)) {
      await assert.rejects(call, { code, usage: calls === WRONG_CALLS }, code);
    }
  }
});
