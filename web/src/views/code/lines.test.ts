import assert from "node:assert/strict";
import { test } from "node:test";
import { suspectsByLine } from "./lines.ts";

const span = (line, endLine, rank) => ({ line, endLine, rank });
const ranksOf = (byLine) =>
  Array.from(
    { length: 7 },
    (_, n) =>
      byLine
        .get(n + 1)
        ?.map(({ rank }) => rank)
        .join() ?? "",
  );

test("a statement keeps its continuation lines, but a block does not keep its braces", () => {
  const statements = [span(1, 6, 4), span(2, 3, 1), span(5, 5, 3), span(5, 5, 2)];
  assert.deepEqual(ranksOf(suspectsByLine(statements, "statement", 7)), ["4", "1", "1", "", "2,3", "", ""]);
});

test("a line belongs to the innermost function, even if the source is shorter than the extents say", () => {
  const functions = [span(1, 4e9, 1), span(2, 3, 2), span(null, null, 3), span(90, 95, 4)];
  assert.deepEqual(ranksOf(suspectsByLine(functions, "function", 5)), ["1", "2", "2", "1", "1", "", ""]);
});
