// Run files that the release wrote open whole. release.test.ts checks their rankings, and so their stacks and calls.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { load } from "faultlens";
import { RUN_FILES, runFile } from "./subject.ts";

/** A writer may number these in any order. */
const RENUMBERED = ["stackTree", "stackNodes", "calleeSets", "callSets"];

/** Objects may have gained fields. Everything else must be equal. */
function assertKept(before: unknown, after: unknown, path: string): void {
  if (typeof before !== "object" || before === null) return assert.equal(after, before, path);
  if (Array.isArray(before)) assert.equal((after as unknown[] | undefined)?.length ?? 0, before.length, path);
  for (const [key, value] of Object.entries(before)) {
    if (!RENUMBERED.includes(key)) assertKept(value, Object(after)[key], `${path}.${key}`);
  }
}

for (const name of RUN_FILES) {
  test(`the run file "${name}" loses nothing when it is opened and saved`, async () => {
    const { selection = {}, ...facts } = JSON.parse(gunzipSync(readFileSync(runFile(name))).toString());
    const saved = Buffer.from((await load(runFile(name))).exportRun("run-json").bytes);
    assertKept(facts, JSON.parse(saved.toString()), name);
    assertKept(selection, (await load({ path: "saved.json", data: saved })).selection, `${name}.selection`);
  });
}
