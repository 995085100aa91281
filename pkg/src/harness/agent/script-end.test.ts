import assert from "node:assert/strict";
import { test } from "node:test";
import { endsScript } from "./script-end.ts";

const MOCHA = ["/usr/bin/node", "/app/node_modules/.bin/mocha", "test/unit/a.js"];

test("a runner ends its script only if it is the last step", () => {
  for (const script of ["mocha test/unit/*.js", "eslint . && TZ=UTC mocha 'test/unit/a.js' | tap-spec"])
    assert.ok(endsScript(script, MOCHA), script);
  for (const script of [
    "mocha test/unit && mocha test/e2e",
    "mocha test/unit/*.js && mocha test/e2e/*.js",
    "tsc && mocha",
    "./test.sh",
    "mocha && eslint .",
  ])
    assert.ok(!endsScript(script, MOCHA), script);
  assert.ok(!endsScript("run-s unit e2e", ["node", "/app/node_modules/.bin/run-s", "unit", "e2e"]));
});
