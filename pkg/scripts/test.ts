/** Usage: test.ts [lint | rust | node]... With none named, runs them all. The build must have run first. */
import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { ensureBrowsers } from "./browsers.ts";
import { WASM_TARGET, ensureLinters, ensureWasmTestRunner } from "./rust-tools.ts";
import { root, run, runTool } from "./shell.ts";

function lint(): void {
  ensureLinters();
  run("cargo", ["fmt", "--all", "--check"]);
  for (const target of [[], ["--target", WASM_TARGET]]) {
    run("cargo", ["clippy", "--locked", "--all-targets", ...target, "--", "--deny", "warnings"]);
  }
  runTool("prettier/bin/prettier.cjs", ["--check", "{.config,pkg,web,e2e}/**/*.{ts,css}"]);
  runTool("eslint/bin/eslint.js", ["--config", ".config/eslint.config.ts", "--max-warnings", "0", "."]);
  for (const project of ["pkg", "web"]) runTool("typescript/bin/tsc", ["--project", project]);
}

function rust(): void {
  ensureWasmTestRunner();
  run("cargo", ["test", "--locked"]);
  run("cargo", ["test", "--locked", "--target", WASM_TARGET, "--test", "boundary"]);
}

function node(): void {
  ensureBrowsers();
  const files = ["pkg/src", "web/src", "e2e"]
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, `${name}`)),
    )
    .filter((path) => path.endsWith(".test.ts") && !path.startsWith(`e2e${sep}projects${sep}`));
  run(process.execPath, [
    "--import",
    "tsx",
    "--test",
    "--test-reporter=spec",
    "--test-concurrency=2",
    ...files,
  ]);
}

const suites: Record<string, () => void> = { lint, rust, node };
const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(suites)) {
  const suite = suites[name];
  if (!suite)
    throw new Error(`There is no suite "${name}". The suites are: ${Object.keys(suites).join(", ")}.`);
  suite();
}
