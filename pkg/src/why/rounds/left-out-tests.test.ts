import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { mayStopEarly } from "./left-out-tests.ts";

const root = mkdtempSync(join(tmpdir(), "faultlens-test-"));
after(() => rmSync(root, { recursive: true }));

for (const [script, settings, expected] of [
  ["mocha", "{}", false],
  ["eslint . && mocha && size-limit", "{}", false],
  ["mocha -b", "{}", true],
  ["mocha", '{"bail": true}', true],
  ["npm run test:unit && npm run test:browser", "{}", true],
] as const) {
  test(`${script} with ${settings} ${expected ? "may stop" : "runs to its end"}`, () => {
    writeFileSync(join(root, "package.json"), JSON.stringify({ scripts: { test: script } }));
    writeFileSync(join(root, ".mocharc.json"), settings);
    assert.equal(mayStopEarly(root, ["npm", "test"], ["package.json", ".mocharc.json"]), expected);
  });
}
