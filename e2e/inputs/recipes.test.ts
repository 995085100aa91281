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

/** By the start of the command that runs the tests. */
const PROJECTS = {
  "npx nyc": project("commonjs"),
  "npx jest": project("commonjs"),
  "npx vitest": project("module", "vitest"),
  "npx c8": project("module"),
  "node --test": project("commonjs", "node:test"),
};

const recipes = manual.split("\n## Recipes\n")[1].split("\n## ")[0].split("\n### ").slice(1);

for (const [command, files] of Object.entries(PROJECTS)) {
  const recipe = recipes.find((text) => text.includes(command));
  test(`the recipe with ${command} ranks the fault first`, () => {
    const saved = [...recipe.matchAll(/this as `(.+?)`[^]*?```js\n([^]*?)```/g)].map(([, name, code]) => [
      name,
      code,
    ]);
    const cwd = scratchFolder({ ...files, ...Object.fromEntries(saved) });
    symlinkSync(join(root, "node_modules"), join(cwd, "node_modules"));
    const rank = `faultlens() { node "$CLI" "$@" --technique ochiai --format json >ranking.json; }`;
    // Inside a test, node:test would report to this process instead of to its reporters.
    const env = { ...process.env, CLI: cliPath, NODE_TEST_CONTEXT: undefined, npm_config_yes: "false" };
    const lines = recipe.match(/```sh\n([^]*?)```/)[1].split("\n");
    const script = [
      rank,
      ...lines.filter((line) => !line.startsWith("npx") || line.startsWith(command)),
    ].join("\n");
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
      .matchAll(/(?<=^\|[^|\n]* )`(.+?)`/gm),
  ];
  assert.deepEqual(listed.map(([, code]) => code).sort(), codes.sort());
});
