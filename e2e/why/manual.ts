/** Reads the manual's examples, and runs them as a reader would. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Finished, cliPath, root, scratchFolder } from "../support/cli.ts";

/** The text of a page's fenced blocks in one language. */
export function blocksOf(page: string, language: string): string[] {
  const fenced = readFileSync(join(root, "docs", page), "utf8").matchAll(/^```(\w*)\n([^]*?)^```$/gm);
  return [...fenced].filter(([, name]) => name === language).map(([, , text]) => text!);
}

/** Stands in for an installed faultlens, and saves npx its start-up. */
const INSTALLED = 'faultlens() { "$NODE" "$CLI" "$@"; }; npx() { PATH="node_modules/.bin:$PATH" "$@"; }';
const cache = scratchFolder();

/** Runs a script in bash, which stops at the first failure as it does in CI. */
export function runScript(cwd: string, script: string, variables: object = {}): Finished {
  const own = { NODE: process.execPath, CLI: cliPath, FAULTLENS_CACHE: cache, NODE_TEST_CONTEXT: undefined };
  const env = { ...process.env, ...own, ...variables };
  return spawnSync("bash", ["-ec", `${INSTALLED}\n${script}`], { cwd, env, encoding: "utf8" });
}
