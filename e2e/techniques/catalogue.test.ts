import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { faultlens, root } from "../support/cli.ts";

describe("faultlens techniques", () => {
  const listed = JSON.parse(faultlens(["techniques", "--format", "json"]).stdout);

  it("prints each technique with its definition and the data it needs", () => {
    const { status, stdout } = faultlens(["techniques"]);
    assert.equal(status, 0);
    assert.match(stdout, /^ {2}ochiai:ef +needs counts +ef\* \/ sqrt/m);
    for (const { id } of listed) assert.ok(stdout.includes(`\n  ${id} `), id);
  });

  it("has at least 40 formulas, each documented as it runs", () => {
    const page = readFileSync(join(root, "docs/techniques.md"), "utf8").replace(/ +/g, " ");
    const formulas = listed.filter(({ family }) => family === "formula");
    assert.ok(formulas.length >= 40);
    for (const { id, definition } of formulas)
      assert.ok(page.includes(`| \`${id}\` | \`${definition}\` |`), id);
  });
});
