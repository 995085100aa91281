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

  it("has the formulas that the manual gives, as they run", () => {
    const page = readFileSync(join(root, "docs/techniques.md"), "utf8");
    const formulas = listed.filter(({ family }) => family === "formula");
    const given = formulas.filter(({ id, definition }) => page.includes(`| \`${id}\` | \`${definition}\` |`));
    assert.equal(given.length, 8);
    assert.ok(page.includes(`prints the other ${formulas.length - given.length},`));
  });
});
