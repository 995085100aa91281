import assert from "node:assert/strict";
import { test } from "node:test";
import { applyPatch, structuredPatch } from "diff";
import fc from "fast-check";
import { patchOf } from "../patch.ts";
import { type Hunk, placeOf, singleLines, undone } from "./hunks.ts";

const textOf = (lines: string[], end: string): string => lines.map((line) => line + end).join("");

function hunksBetween(before: string[], after: string[]): Hunk[] {
  const patch = structuredPatch("a", "a", textOf(before, "\n"), textOf(after, "\n"), "", "", { context: 0 });
  return patch.hunks.map(({ newStart, newLines, lines }) => ({
    file: "a.js",
    line: newStart,
    added: newLines,
    removed: lines.filter((line) => line.startsWith("-")).map((line) => line.slice(1)),
  }));
}

test("undoing every hunk, or every single line, gives the old text, with the file's own line ends", () => {
  const lines = fc.array(fc.constantFrom("a(1, 2);", "a(1, 3);", "b = c;", "}", "if (d) {"), {
    maxLength: 10,
  });
  const property = fc.property(lines, lines, fc.constantFrom("\n", "\r\n"), (before, after, end) => {
    fc.pre(after.length > 0);
    const [text, hunks] = [textOf(after, end), hunksBetween(before, after)];
    const old = textOf(before, end);
    assert.equal(undone(text, hunks), old);
    assert.equal(
      undone(
        text,
        hunks.flatMap((hunk) => singleLines(hunk, text)),
      ),
      old,
    );
    assert.equal(applyPatch(text, patchOf([{ file: "a.js", before: text, after: old }])), old);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a line that was only indented anew is no part of the change", () => {
  const after = ["if (on) {", "  send(a, b);", "}"];
  const [hunk] = hunksBetween(["send(a, b);"], after);
  const singles = singleLines(hunk as Hunk, textOf(after, "\n"));
  assert.deepEqual(
    singles.map(({ line, added, removed }) => [line, added, removed]),
    [
      [1, 1, []],
      [3, 1, []],
    ],
  );
});

test("a file that lacks a last line end, or has a byte order mark, stays that way", () => {
  assert.equal(undone("a\nb", [{ file: "a.js", line: 2, added: 1, removed: ["c", "d"] }]), "a\nc\nd");
  assert.equal(undone("\uFEFFa\nb\n", [{ file: "a.js", line: 2, added: 1, removed: [] }]), "\uFEFFa\n");
});

test("a deletion lies between the lines around it", () => {
  const place = placeOf({ file: "a.js", line: 2, added: 0, removed: ["x"] }, "ab\n  cd\n");
  assert.deepEqual(place, { file: "a.js", line: 1, column: 2, endLine: 2, endColumn: 2 });
});
