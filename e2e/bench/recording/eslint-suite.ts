/** A suite like ESLint's own: a copy of the `eslint` package, and for each rule a file of tests that lint snippets. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "../../support/cli.ts";

/** `N` becomes the test's number. */
const SNIPPETS = [
  "var aN = 1, b; if (aN == b) { b = aN + N } else b = null",
  "function fN(a, b = N) { return a ? b : [a, ...b].map((x) => x * 2); }",
  "class AN extends B { constructor(x) { super(x); this.y = N; } get y() { return this._y; } }",
  "for (let i = 0; i < N; i++) { if (!i) continue; console.log(`at ${i}`, 'N'); }",
  "import xN, { y } from 'z'; export const w = { xN, y: async () => await y(/a+N/gu) };",
  "switch (k) { case N: f(); break; default: try { g?.(); } catch (e) { throw new Error(e); } }",
  "const { a, b: [c] = [N] } = o; // note\nwhile (a && c || !b) { do { a--; } while (typeof c === 'string'); }",
];

const helper = `const assert = require("node:assert");
const { Linter } = require("../lib/api.js");
const SNIPPETS = ${JSON.stringify(SNIPPETS)};
const linter = new Linter();
module.exports = (rule, tests) => describe(rule, () => {
  for (let n = 0; n < tests; n++) {
    const code = SNIPPETS[n % SNIPPETS.length].replaceAll("N", n);
    it(code, () => {
      const messages = linter.verify(code, { rules: { [rule]: "error" } });
      assert.deepStrictEqual(messages.filter(({ ruleId }) => ruleId !== rule), []);
    });
  }
});`;

const regression = `const { Linter } = require("../lib/api.js");
it("reports a loose comparison", () => {
  require("node:assert").strictEqual(new Linter().verify("a == b", { rules: { eqeqeq: "error" } }).length, 1);
});`;

const SLIP = {
  file: "lib/rules/eqeqeq.js",
  right: 'node.operator !== "==" &&',
  wrong: 'node.operator !== "==" ||',
};

/** Returns the project's folder: a repository in which a slip since the last commit fails one test. */
export function writeEslintSuite(folder: string, testsPerRule: number): string {
  const project = join(folder, "eslint");
  cpSync(join(root, "node_modules/eslint"), project, { recursive: true });
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  mkdirSync(join(project, "test"));
  const write = (name: string, code: string): void => writeFileSync(join(project, "test", name), code);
  write("helper.js", helper);
  write("regression.test.js", regression);
  for (const file of readdirSync(join(project, "lib/rules"))) {
    const rule = basename(file, ".js");
    if (rule !== file && rule !== "index")
      write(`${rule}.test.js`, `require("./helper.js")("${rule}", ${testsPerRule});`);
  }
  for (const words of [["init"], ["add", "."], ["commit", "--message=Start"]])
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", ...words], {
      cwd: project,
      stdio: "ignore",
    });
  const text = readFileSync(join(project, SLIP.file), "utf8");
  assert.ok(
    text.includes(SLIP.right),
    `This version of eslint needs another slip than that in ${SLIP.file}.`,
  );
  writeFileSync(join(project, SLIP.file), text.replace(SLIP.right, SLIP.wrong));
  return project;
}
