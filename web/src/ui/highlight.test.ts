import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { highlight } from "./highlight.ts";

test("tokens that span lines are split, and a property is no keyword", () => {
  const lines = highlight("a.ts", "/* a\r\nb */ return p.catch(`x\ny`, 1);\n");
  const marked = lines.map((line) =>
    line.map(({ text, kind }) => (kind ? `${kind}[${text}]` : text)).join(""),
  );
  assert.deepEqual(marked, [
    "comment[/* a]",
    "comment[b */] keyword[return] p.catch(string[`x]",
    "string[y`], literal[1]);",
  ]);
});

test("no text is lost or moved to another line, however broken the code", () => {
  const code = fc.string({ unit: fc.constantFrom(..."<>/*`'\"${}()\\ a1.=\n"), maxLength: 60 });
  const keepsText = fc.property(code, fc.constantFrom("a.js", "a.ts"), (source, path) => {
    const lines = highlight(path, `${source}\n`).map((line) => line.map(({ text }) => text).join(""));
    assert.deepEqual(lines, source.split("\n"));
  });
  fc.assert(keepsText, { seed: 1, numRuns: 500 });
});
