/** Undos and edits under the newest release of every runner and of Node.js, and under the oldest Vitest. */
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { NEWEST, otherVersions } from "../record/installed.ts";
import { project } from "../record/project.ts";
import { repository, write } from "../why/repository.ts";
import { repaired, why } from "./why.ts";

const LIB = "const LEAST = 10;\nexport const isBulk = (quantity) => quantity >= LEAST;\n";
const each = (define: string, check: string): string =>
  `for (const [n, wanted] of [[9, false], [10, true], [11, true]]) ${define}("takes " + n, (t) => { ${check}; });`;
const ASSERT = "assert.equal(isBulk(n), wanted)";

const vitest = { script: "vitest run", tests: `import { test } from "vitest"; ${each("test", ASSERT)}` };
const SET_UPS = [
  { ...vitest, name: "Vitest 5", isLive: true },
  { ...vitest, name: "Vitest 4", isLive: true, modules: () => otherVersions() },
  { ...vitest, name: "Vitest 2", isLive: true, modules: () => otherVersions({ vitest: "2.0.5" }) },
  {
    name: "node:test",
    isLive: true,
    script: "node --test --test-randomize",
    tests: `import { test } from "node:test"; ${each("test", ASSERT)}`,
  },
  { name: "AVA", script: "ava", tests: `import test from "ava"; ${each("test", "t.is(isBulk(n), wanted)")}` },
  {
    name: "Jasmine",
    script: "jasmine test/a.test.js",
    tests: each("it", "expect(isBulk(n)).toBe(wanted); t()"),
  },
  { name: "QUnit", script: "qunit", tests: each("QUnit.test", "t.equal(isBulk(n), wanted)") },
  {
    name: "tape",
    script: "tape test/a.test.js",
    tests: `import test from "tape"; ${each("test", "t.equal(isBulk(n), wanted); t.end()")}`,
  },
];

describe("started by npm test", { concurrency: 2 }, () => {
  for (const { name, script, tests, isLive, modules = () => otherVersions(NEWEST) } of SET_UPS) {
    const shop = (lib: string): string => {
      const files = {
        "src/lib.js": lib,
        "test/a.test.js": `import assert from "node:assert"; import { isBulk } from "../src/lib.js";\n${tests}`,
      };
      return repository(project(files, { type: "module", scripts: { test: script } }, modules()));
    };

    test(`${name}: a regression is undone`, async () => {
      const folder = shop(LIB);
      write(folder, { "src/lib.js": LIB.replace("10", "11") });
      const found = await why(folder, ["npm", "test"]);
      assert.deepEqual([found.experiments.obstacles, found.suspects[0]!.repair?.passesSuite], [[], true]);
      assert.equal(found.experiments.values.length > 0, !!isLive);
      assert.equal(repaired(folder, found), LIB);
    });

    if (!isLive && name !== "AVA") continue;
    test(`${name}: an old bug is repaired by an edit`, async () => {
      const folder = shop(LIB.replace(">=", ">"));
      assert.equal(repaired(folder, await why(folder, ["npm", "test"], "--no-since", "--no-values")), LIB);
    });
  }
});
