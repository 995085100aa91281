import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.ts";

/** The experiments take seconds, and stop when they are done. This is only so that a slow machine cuts none short. */
const BUDGET_SECONDS = 600;

/** Runs `why` on the example project, for the page's "Try an example" button. Needs the package and the recorder. */
export async function buildExample(): Promise<void> {
  const out = join(root, "pkg/generated/example.json.gz");
  const why = ["why", "--stacks", "--change", "change.diff", "--budget", `${BUDGET_SECONDS}`, "--out", out];
  const mocha = [process.execPath, join(root, "node_modules/mocha/bin/mocha.js")];
  rmSync(out, { force: true });
  // The example has a bug, so the command is expected to fail.
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [join(root, "pkg/dist/cli.js"), ...why, "--", ...mocha],
    { cwd: join(root, "e2e/projects/example"), encoding: "utf8" },
  );
  if (!existsSync(out)) throw new Error(`The example was not recorded:\n${stdout}${stderr}`);
}
