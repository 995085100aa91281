import assert from "node:assert/strict";
import { test } from "node:test";
import type { Trial } from "../../../../pkg/generated/engine.js";
import { notesByLine } from "./notes.ts";

function trial(kind: string, lines: number[], more: Partial<Trial> = {}): Trial {
  const places = lines.map((line) => ({ file: "a.js", line, column: 0, endLine: line, endColumn: 9 }));
  return { kind, places, text: kind, tests: [0], passing: [0], ...more };
}

test("a line is not credited with undoing the rest of the change, unless it was needed for that", () => {
  const trials = [
    trial("undo-all", [1, 2, 3]),
    trial("undo", [1, 2, 3]),
    trial("skip", [2], { passing: [] }),
    trial("undo", [2, 3], { minimal: true }),
  ];
  const notes = notesByLine({ since: null, hunks: [], arms: [], trials }, "a.js", 3);
  assert.deepEqual(
    [1, 2, 3].map((line) => notes.get(line)?.trials),
    [undefined, [trials[3], trials[2]], [trials[3]]],
  );
});
