// Package managers, and features of versions other than this repository's own.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { root } from "../support/cli.ts";
import { otherVersions } from "./installed.ts";
import { environment, LIBRARY, project, record, testFile } from "./project.ts";
import { readRunFile, summaryOf } from "./run-file.ts";

const modules = otherVersions();

/** Within a script, `node` is Node.js 24. */
const scripted = (test: string, files: Record<string, string>) =>
  project({ ...LIBRARY, ...files }, { scripts: { test } }, modules);
const summary = async (folder: string, command = ["npm", "test"]) =>
  summaryOf((await record(folder, command)).run);
const FAILING = { "test/a.js": testFile("node:test", `it("fails", () => lib.boom());`) };

describe("newer and older runners", () => {
  it("Vitest 4 has hooks around tests and suites", async () => {
    const body = `aroundEach(async (run) => { lib.each(); await run(); lib.tearDown(); });
      describe("inner", () => { aroundAll(async (run) => { lib.setUp(); await run(); }); it("passes", lib.one); });
      let attempts = 0; it("is retried", { retry: 1 }, () => (attempts++ ? lib.two() : lib.boom()));`;
    assert.deepEqual(
      await summary(scripted("vitest run --globals", { "test/a.test.js": testFile("vitest", body) })),
      {
        "inner passes": "passed: each one setUp tearDown",
        "is retried": "passed: each tearDown two",
      },
    );
  });

  it("Jest 27 starts concurrent tests as the file loads", async () => {
    const body = `it.concurrent("passes", async () => { await sleep(1); lib.one(); }); it.concurrent("fails", async () => lib.boom());`;
    const folder = scripted("jest --testTimeout=60000", { "test/a.test.js": testFile("jest", body) });
    assert.deepEqual(await summary(folder), { passes: "passed: one", fails: "failed: boom" });
  });

  it("jest-jasmine2 is refused, with what to do", async () => {
    const folder = scripted("", { "test/a.test.js": testFile("jest", `it("passes", lib.one);`) });
    await assert.rejects(summary(folder, ["jest", "--testRunner=jest-jasmine2"]), /--testRunner=jest-circus/);
  });

  it("Node.js 24 can run files without isolation, and rerun only failures", async () => {
    const files = {
      "test/a.js": testFile("node:test", `it("passes", lib.one); it("fails", () => lib.boom());`),
      "test/b.js": testFile("node:test", "lib.two(); lib.boom();"),
    };
    assert.deepEqual(await summary(scripted("node --test --test-isolation=none", files)), {
      passes: "passed: one",
      fails: "failed: boom",
      "test/b.js": "failed: boom two",
    });
    const folder = scripted("node --test --test-rerun-failures=state.json test/a.js", files);
    await summary(folder);
    assert.deepEqual(await summary(folder), { passes: "skipped:", fails: "failed: boom" });
  });

  for (const node of ["node", process.execPath]) {
    it(`modules are recorded after mock.module, by ${node}`, async () => {
      const folder = scripted(`"${node}" --experimental-test-module-mocks --test`, {
        "src/rate.mjs": "export function rate() {}",
        "src/price.mjs": `import { rate } from "./rate.mjs"; export function price() { rate(); }`,
        "test/a.mjs": `import { it, mock } from "node:test"; mock.module("../src/rate.mjs", { namedExports: { rate() {} } });
          const { price } = await import("../src/price.mjs"); it("passes", price);`,
      });
      assert.deepEqual(await summary(folder), { passes: "passed: price" });
    });
  }
});

describe("NODE_OPTIONS of the user's apply beside the recorder's", () => {
  const files = {
    ".env": `NODE_OPTIONS="--require ./test/set-up.cjs"`,
    "test/set-up.cjs": "globalThis.isSetUp = true;",
    "test/a.js": testFile("node:test", `it("passes", () => { lib.one(); assert.ok(isSetUp); });`),
  };
  const inScript = `NODE_OPTIONS="--require ./test/set-up.cjs" node test/a.js`;
  for (const [title, script, manager] of [
    ["from --env-file", "node --env-file=.env --test test/a.js", "npm"],
    ["from dotenv-cli", "dotenv -- node test/a.js", "npm"],
    ["in a script of Yarn 1", inScript, "node_modules/yarn/bin/yarn.js"],
    ["in a script of pnpm", inScript, "pnpm"],
  ] as const) {
    it(title, async () =>
      assert.deepEqual(await summary(scripted(script, files), [manager, "test"]), { passes: "passed: one" }),
    );
  }
});

it("records from within the zip files of Yarn's Plug'n'Play", async () => {
  const { dependencies, bin } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const folder = project(
    { ...LIBRARY, ...FAILING, "yarn.lock": "" },
    { scripts: { test: "node --test" }, devDependencies: { faultlens: "file:../faultlens" } },
  );
  rmSync(join(folder, "node_modules"));
  cpSync(join(root, "pkg/dist"), join(folder, "../faultlens/pkg/dist"), { recursive: true });
  const manifest = { name: "faultlens", version: "0.0.0", type: "module", bin, dependencies };
  writeFileSync(join(folder, "../faultlens/package.json"), JSON.stringify(manifest));
  const env = {
    ...environment,
    YARN_ENABLE_IMMUTABLE_INSTALLS: "false",
    YARN_ENABLE_TELEMETRY: "false",
    YARN_GLOBAL_FOLDER: join(modules, "../yarn"),
    YARN_NPM_REGISTRY_SERVER: execFileSync("npm", ["config", "get", "registry"], { encoding: "utf8" }).trim(),
  };
  const yarn = (...values: string[]) =>
    spawnSync(process.execPath, [join(modules, "@yarnpkg/cli-dist/bin/yarn.js"), ...values], {
      cwd: folder,
      env,
      encoding: "utf8",
    });
  const install = yarn("install");
  assert.equal(install.status, 0, install.stdout);
  const { stdout, stderr } = yarn("faultlens", "record", "-o", "run.json", "--", "yarn", "test");
  assert.match(stdout, /faultlens recorded/, stderr);
  assert.deepEqual(summaryOf(readRunFile(join(folder, "run.json"))), { fails: "failed: boom" });
});
