// The rules by which the test command is started, those for Windows included.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, win32 } from "node:path";
import { describe, it } from "node:test";
import fc from "fast-check";
import { scratchFolder } from "../../../../e2e/support/cli.ts";
import { load } from "../../node.ts";
import { restored } from "../hooks/child-processes.ts";
import { requireOption, Variables } from "../node/variables.ts";
import { fileFilter, PRELOADS_VARIABLE, type Settings } from "../settings.ts";
import { recordingEnvironment } from "./environment.ts";
import { type CodeChoice, filePatterns, globPattern, relativeGlob } from "./file-patterns.ts";
import { groupsUnder, windowsKillCommand } from "./process-tree.ts";
import { projectRoot, siblingFolders } from "./project.ts";

const ROOT = "/home/me/shop/packages/app";

function recorded(paths: string[], choice: CodeChoice = {}, siblings: string[] = []): string[] {
  const isChosen = fileFilter({ root: ROOT, files: filePatterns(ROOT, siblings, choice) });
  return paths.filter((path) => isChosen(join(ROOT, path)));
}

describe("the choice of files", () => {
  it("is the engine's for any --exclude", async () => {
    const folders = ["", "lib/", "lib/a/", ".b/", "a/lib/", "[id]/", "a (b)/", "../lib/"];
    const paths = folders.flatMap((folder) =>
      ["a.js", "ab.ts", ".a.js", "a+b.js"].map((name) => folder + name),
    );
    const functions = paths.map((file) => ({ name: "f", file, line: 1 }));
    const tests = [{ name: "t", outcome: "failed", counts: paths.map((_, id) => [id, 1]) }];
    const text = JSON.stringify({ format: "faultlens-run", version: 1, functions, tests });
    const run = await load([{ path: "run.json", data: new TextEncoder().encode(text) }]);

    const parts =
      "lib a .b * ** a* *.js ?.js *.{js,ts} {a,lib} {a} [a-c].js [!a]* [id] (b) a+b.js a.js ..".split(" ");
    const globs = fc
      .tuple(
        fc.constantFrom("", "", "./", "/"),
        fc.array(fc.constantFrom(...parts, "a (b)"), { minLength: 1, maxLength: 3 }),
        fc.constantFrom("/", "/", "\\"),
        fc.constantFrom("", "", "/"),
      )
      .map(([start, names, separator, end]) => start + names.join(separator) + end);
    const property = fc.property(globs, (glob) => {
      const pattern = new RegExp(globPattern(glob));
      const kept = paths.filter((path) => !pattern.test(path));
      fc.pre(kept.length > 0);
      run.select({ exclude: [glob] });
      const { ranking } = run.rank({ technique: "ochiai", top: paths.length });
      assert.deepEqual(ranking.map(({ file }) => file).sort(), kept.sort());
    });
    fc.assert(property, { seed: 17, numRuns: 600 });
  });

  it("leaves out test code and tools, unless they are named", () => {
    const product = ["src/a.js", "src/testing.js", "lib/spec/openapi.js", "src/a.config.js"];
    const rest = [
      "src/test-helpers/a.js",
      "spec/a.js",
      "src/a.spec.ts",
      "node_modules/x/a.js",
      "a.config.js",
    ];
    assert.deepEqual(recorded([...product, ...rest]), product);
    assert.deepEqual(recorded(rest, { include: ["src"] }), []);
    assert.deepEqual(recorded(rest, { include: ["src/test-helpers", "node_modules/x"] }), [rest[0], rest[3]]);
  });

  it("takes in the workspace, and other folders only if they are named", () => {
    const paths = ["../core/a.js", "../../b.js", "../../../other/a.js", "../core/test/a.js"];
    assert.deepEqual(recorded(paths), []);
    assert.deepEqual(recorded(paths, {}, ["/home/me/shop"]), paths.slice(0, 2));
    assert.deepEqual(recorded(paths, {}, ["/home/me/other"]), [paths[2]]);
    assert.deepEqual(recorded(paths, { include: ["../../../other", "*.js"] }), [paths[2]]);
    assert.deepEqual(recorded(paths, { exclude: ["/home/me/shop/packages/core"] }, ["/home/me/shop"]), [
      paths[1],
    ]);
  });

  it("finds the workspace of npm, Yarn or pnpm, and dependencies that are folders", () => {
    for (const marker of [{ "package.json": '{"workspaces":["*"]}' }, { "pnpm-workspace.yaml": "" }]) {
      const manifest = JSON.stringify({ dependencies: { a: "link:../a", b: "^1.0.0", c: "file:../gone" } });
      const top = scratchFolder({
        ...(marker as object),
        "app/package.json": `\uFEFF${manifest}`,
        "a/index.js": "",
      });
      assert.deepEqual(siblingFolders(join(top, "app")), [top, join(top, "a")]);
    }
  });
});

describe("NODE_OPTIONS", () => {
  it("names a preload whose path has spaces, quotes and backslashes", () => {
    const preload = join(scratchFolder(), String.raw`C:\Program Files\it's "x".cjs`);
    writeFileSync(preload, "process.stdout.write('loaded')");
    const env = { NODE_OPTIONS: requireOption(preload) };
    assert.equal(execFileSync(process.execPath, ["-e", "0"], { env, encoding: "utf8" }), "loaded");
  });

  it("is put back, with the shim first on the PATH, where a tool has changed them", () => {
    const env = { [PRELOADS_VARIABLE]: "-r x", NODE_OPTIONS: "--y", PATH: "/yarn:/shim:/bin" };
    assert.deepEqual(restored(env, "/shim", "linux"), {
      ...env,
      NODE_OPTIONS: "-r x --y",
      PATH: "/shim:/yarn:/bin",
    });
    assert.deepEqual(restored({ NODE_OPTIONS: "--y" }, "/shim", "linux"), { NODE_OPTIONS: "--y" });
  });
});

describe("a command's process groups", () => {
  it("are its own and those of its descendants, orphans included", () => {
    const listing = [
      "1 0 1",
      "9 1 9",
      " 10  9 10",
      "11 10 10",
      "12 11 12",
      "13 12 13",
      "14 1 10",
      "15 14 15",
      "16 9 16",
      "",
    ];
    assert.deepEqual(groupsUnder(10, listing.join("\n")).sort(), [10, 12, 13, 15]);
    assert.deepEqual(groupsUnder(10, ""), [10]);
  });
});

describe("on Windows", () => {
  it("a variable has one spelling, and the PATH has semicolons", () => {
    const variables = new Variables({ Path: String.raw`C:\a;D:\b`, node_options: "--x" }, "win32");
    variables.path = [...variables.path, "E:"];
    variables.set("NODE_OPTIONS", `--y ${variables.get("NODE_OPTIONS")}`);
    assert.deepEqual(variables.values, { Path: String.raw`C:\a;D:\b;E:`, node_options: "--y --x" });
  });

  it("the project's tools are on the PATH, and no shell script is", () => {
    const settings = { root: "/app", journalFolder: "/nowhere" } as Settings;
    const environment = recordingEnvironment(settings, "preload", { env: { Path: "C:" } }, "win32");
    const paths = Object.keys(environment).filter((name) => /^path$/i.test(name));
    assert.deepEqual(
      paths.map((name) => environment[name]),
      [`C:;${join("/app/node_modules/.bin")}`],
    );
  });

  it("cross-env's NODE_OPTIONS is added to the recorder's", () => {
    const env = { [PRELOADS_VARIABLE]: "-r x", Node_Options: "--y", Path: "C:" };
    assert.deepEqual(restored(env, "shim", "win32"), { ...env, Node_Options: "-r x --y" });
  });

  it("globs may have backslashes and drive letters", () => {
    for (const glob of [
      String.raw`src\lib`,
      String.raw`.\src\*`,
      String.raw`c:\shop\src\lib`,
      "C:/shop/src",
    ]) {
      const pattern = new RegExp(globPattern(relativeGlob(String.raw`C:\shop`, glob, win32)), "u");
      assert.deepEqual(
        [pattern.test("src/lib/a.js"), pattern.test("other/src/lib/a.js")],
        [true, false],
        glob,
      );
    }
  });

  it("a package manager is known by its .cmd file", () => {
    const top = scratchFolder({ "package.json": "{}", "src/a.js": "" });
    assert.equal(projectRoot([String.raw`C:\Program Files\nodejs\NPM.cmd`], join(top, "src")), top);
    assert.equal(projectRoot(["mocha.cmd"], join(top, "src")), join(top, "src"));
  });

  it("a process is ended with its children, by force", () => {
    assert.deepEqual(windowsKillCommand(42), ["taskkill", ["/PID", "42", "/T", "/F"]]);
  });
});
