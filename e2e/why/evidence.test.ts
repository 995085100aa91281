// Bugs that the coverage of functions and statements alone can't show.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { project, testFile } from "../record/project.ts";
import { MOCHA, firstSuspect, why } from "./shop.ts";

async function answerFor(source: string, tests: string) {
  const folder = project({ "src/lib.js": source, "test/a.js": testFile("mocha", tests) });
  return (await why(folder, "--no-since", "--", ...MOCHA)).answer;
}

describe("the answer", { concurrency: 2 }, () => {
  it("suspects a top-level constant that only the failing test reads", async () => {
    const source = `const SEPARATOR = /[,;]/;
      const HEX = /^#[0-9a-e]{6}$/;
      exports.parts = (text) => text.split(SEPARATOR);
      exports.kind = (text) => text.startsWith("#") && HEX.test(text);`;
    const tests = `it("splits", () => assert.equal(lib.parts("a;b").length, 2));
      it("refuses a word", () => assert.equal(lib.kind("red"), false));
      it("knows a hex colour", () => assert.equal(lib.kind("#ffffff"), true));`;
    const { suspects } = (await answerFor(source, tests)).diagnoses[0];
    // Coverage can't tell the constant from the line that reads it.
    const [first, second] = suspects.map(({ line }) => line);
    assert.deepEqual([first, second].sort(), [2, 4]);
  });

  it("starts at the line with an arm of ?: that only the failing test takes", async () => {
    const source = `exports.label = (count, noun) => {
        const number = String(count);
        const word = count === 1 ? noun : noun + "z";
        const text = number + " " + word;
        return text;
      };`;
    const tests = `it("one", () => assert.equal(lib.label(1, "cat"), "1 cat"));
      it("another", () => assert.equal(lib.label(1, "dog"), "1 dog"));
      it("several", () => assert.equal(lib.label(2, "cat"), "2 cats"));`;
    assert.equal(firstSuspect(await answerFor(source, tests)), "src/lib.js:3");
  });

  it("starts at a function that throws while its parameters are unpacked", async () => {
    const source = `exports.twice = (n) => n * 2;
      exports.greet = function (name, { loudly }) {
        return loudly ? name.toUpperCase() : name;
      };`;
    const tests = `it("doubles", () => assert.equal(lib.twice(2), 4));
      it("needs no options", () => assert.equal(lib.greet("Ada"), "Ada"));`;
    assert.equal(firstSuspect(await answerFor(source, tests)), "src/lib.js:2");
  });
});
