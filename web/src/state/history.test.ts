import assert from "node:assert/strict";
import { test } from "node:test";
import { History } from "./history.ts";

test("undo and redo walk the steps and stop at the ends", () => {
  const history = History.of(0).push(1, "one").push(2, "two");
  assert.deepEqual([history.undoLabel, history.redoLabel, history.redo().value], ["two", undefined, 2]);
  const start = history.undo().undo().undo();
  assert.deepEqual([start.value, start.undoLabel, start.redoLabel], [0, undefined, "one"]);
});

test("map changes past and undone steps, and keeps the position", () => {
  const history = History.of(1)
    .push(2, "two")
    .push(3, "three")
    .undo()
    .map((value) => value * 10);
  assert.deepEqual([history.undo().value, history.value, history.redo().value], [10, 20, 30]);
});

test("a new step forgets what was undone", () => {
  const history = History.of(0).push(1, "one").undo().push(5, "five");
  assert.deepEqual([history.value, history.redoLabel, history.undo().value], [5, undefined, 0]);
});
