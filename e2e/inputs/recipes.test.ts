/** Runs the recipes of docs/inputs.md, as they are written there, with the real tools. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cliPath, root, scratchFolder } from "../support/cli.ts";

const manual = readFileSync(join(root, "docs/inputs.md"), "utf8");

const CODE = `function hours(minutes) {
  return Math.floor(minutes / 60);
}
const pad = (number) => {
  return "0" + number;
};
`;
const TESTS = `describe("clock", () => {
  it("counts hours", () => assert.equal(hours(130), 2));
  it("pads two digits", () => assert.equal(pad(hours(660)), "11"));
  it("starts at zero", () => assert.equal(hours(0), 0));
});
`;

function project(kind: "commonjs" | "module", runner?: string) {
  const imports = {
    assert: "node:assert",
    "{ hours, pad }": "../src/clock.js",
    ...(runner && { "{ describe, it }": runner }),
  };
  const lines = Object.entries(imports).map(([names, from]) =>
    kind === "module" ? `import ${names} from "${from}";\n` : `const ${names} = require("${from}");\n`,
  );
  return {
    "package.json": JSON.stringify({ type: kind }),
    "src/clock.js": `${CODE}${kind === "module" ? "export" : "module.exports ="} { hours, pad };\n`,
    "test/clock.test.js": lines.join("") + TESTS,
    "titles.txt": "counts hours\npads two digits\nstarts at zero\n",
  };
}

const PROJECTS = {
  "Mocha with nyc": project("commonjs"),
  Jest: project("commonjs"),
  Vitest: project("module", "vitest"),
  "c8, for native ES modules": project("module"),
  "node:test": project("commonjs", "node:test"),
};

const recipes = manual.split("\n## Recipes\n")[1].split("\n## ")[0].split("\n### ").slice(1);

for (const recipe of recipes) {
  const title = recipe.slice(0, recipe.indexOf("\n"));
  test(`the recipe for ${title} ranks the fault first`, () => {
    const saved = [...recipe.matchAll(/this as `(.+?)`[^]*?```js\n([^]*?)```/g)].map(([, name, code]) => [
      name,
      code,
    ]);
    const cwd = scratchFolder({ ...PROJECTS[title], ...Object.fromEntries(saved) });
    symlinkSync(join(root, "node_modules"), join(cwd, "node_modules"));
    const rank = `faultlens() { node "$CLI" "$@" --technique ochiai --format json >ranking.json; }`;
    // Inside a test, node:test would report to this process instead of to its reporters.
    const env = { ...process.env, CLI: cliPath, NODE_TEST_CONTEXT: undefined, npm_config_yes: "false" };
    const script = `${rank}\n${recipe.match(/```sh\n([^]*?)```/)[1]}`;
    const { status, stderr } = spawnSync("sh", ["-c", script], { cwd, env, encoding: "utf8" });
    assert.equal(status, 0, stderr);

    const { tests, warnings, ranking } = JSON.parse(readFileSync(join(cwd, "ranking.json"), "utf8"));
    assert.deepEqual({ tests, warnings }, { tests: { passed: 2, failed: 1, setAside: 0 }, warnings: [] });
    assert.deepEqual(
      ranking.map(({ name, file, line, ef, ep }) => [name, file, line, ef, ep]),
      [
        ["pad", "src/clock.js", 4, 1, 0],
        ["hours", "src/clock.js", 1, 1, 2],
      ],
    );
  });
}

test("the manual lists every warning code", () => {
  const types = readFileSync(join(root, "pkg/generated/engine.d.ts"), "utf8");
  const codes = types.match(/type WarningCode = (.*);/)[1].match(/[a-z-]+/g);
  const listed = [
    ...manual
      .split("\n## Warnings\n")[1]
      .split("\n## ")[0]
      .matchAll(/^\| `(.+?)`/gm),
  ];
  assert.deepEqual(listed.map(([, code]) => code).sort(), codes.sort());
});
