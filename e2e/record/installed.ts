/** Package managers, and versions of runners other than this repository's own. They are installed once, and kept. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../support/data.ts";

const NODE = `node-${process.platform === "darwin" && process.arch === "arm64" ? "bin-" : ""}${process.platform}-${process.arch}`;

/** The newest releases, where they are not this repository's own. Within a script, `node` is then the newest too. */
export const NEWEST = {
  [NODE]: "26.15.1",
  "@vitest/browser-playwright": "5.1.2",
  ava: "8.6.0",
  jasmine: "7.1.0",
  playwright: "1.66.1",
  qunit: "3.0.0",
  tape: "5.12.0",
  vitest: "5.1.2",
};

const USUAL = {
  "@yarnpkg/cli-dist": "4.18.1",
  "dotenv-cli": "8.0.0",
  jest: "27.5.1",
  [NODE]: "24.24.0",
  pnpm: "9.15.9",
  vite: "6.4.6",
  vitest: "4.1.12",
  yarn: "1.22.22",
};

/** Returns their `node_modules`. */
export function otherVersions(dependencies: Record<string, string> = USUAL): string {
  const manifest = JSON.stringify({ dependencies });
  const folder = join(
    cacheFolder(),
    `runners-${createHash("sha1").update(manifest).digest("hex").slice(0, 8)}`,
  );
  if (!existsSync(folder)) {
    const draft = mkdtempSync(`${folder}.`);
    writeFileSync(join(draft, "package.json"), manifest);
    execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"], {
      cwd: draft,
    });
    // Another test file may have been quicker.
    if (existsSync(folder)) rmSync(draft, { recursive: true });
    else renameSync(draft, folder);
  }
  return join(folder, "node_modules");
}
