/** Sets a bug up from the npm registry. Needs git, tar, diff and patch. */
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, sep } from "node:path";
import picomatch from "picomatch";
import { shellWord } from "../../pkg/src/cli/answer.ts";
import { cacheFolder } from "../support/data.ts";
import type { Disturbance, Fix, Suite } from "./manifest.ts";
import { setUpFiles } from "./set-up.ts";

export const corpusFolder = (...parts: string[]): string => join(cacheFolder(), "corpus", ...parts);

const run = (cwd: string, program: string, ...values: string[]): string =>
  execFileSync(program, values, { cwd, encoding: "utf8", stdio: "pipe" }).trim();

const folderName = (suite: Suite): string => suite.package.replace("/", "+");

function write(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** The folder of an unpacked release. */
export function release(suite: Suite, version: string): string {
  const folder = corpusFolder("releases", `${folderName(suite)}@${version}`);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${process.pid}.tmp`;
  mkdirSync(draft, { recursive: true });
  const tarball = run(draft, "npm", "pack", "--silent", "--ignore-scripts", `${suite.package}@${version}`);
  run(draft, "tar", "--strip-components=1", "-xzf", tarball);
  rmSync(join(draft, tarball));
  renameSync(draft, folder);
  return folder;
}

function filesIn(folder: string, globs: string[], ignore: string[] = []): string[] {
  const matches = picomatch(globs, { dot: true, ignore });
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll(sep, "/"))
    .filter((path) => matches(path) && statSync(join(folder, path)).isFile());
}

/** Empties the project's folder, but for its dependencies, and fills it with the release that is tested. */
function layOut(suite: Suite, home: string): void {
  mkdirSync(home, { recursive: true });
  for (const name of readdirSync(home)) {
    if (name !== "node_modules") rmSync(join(home, name), { recursive: true });
  }
  const head = release(suite, suite.head);
  const built = (suite.remove ?? []).flatMap((glob) => [glob, `${glob}/**`]);
  const shipped = filesIn(head, ["**"], built);
  for (const path of shipped) write(join(home, path), readFileSync(join(head, path)));

  const fields = Object.entries(JSON.parse(readFileSync(join(head, "package.json"), "utf8")) as object);
  const kept = fields.filter(([key]) => !/dependencies|scripts|overrides/i.test(key));
  const added = {
    "package.json": JSON.stringify({ ...Object.fromEntries(kept), dependencies: suite.dependencies }),
    ".gitignore": "node_modules\n",
    ...(suite.setUp && setUpFiles(suite.setUp, shipped)),
  };
  for (const [path, text] of Object.entries(added)) write(join(home, path), text);
}

function install(home: string): void {
  // npm writes this file last.
  if (existsSync(join(home, "node_modules/.package-lock.json"))) return;
  run(home, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--legacy-peer-deps");
  rmSync(join(home, "package-lock.json"), { force: true });
}

function swapSources(suite: Suite, home: string, from: string, to: string): void {
  const sources = (folder: string): string[] => filesIn(folder, suite.sources, suite.notSources);
  const [before, after] = [release(suite, from), release(suite, to)];
  for (const path of sources(before)) rmSync(join(home, path), { force: true });
  for (const path of sources(after)) write(join(home, path), readFileSync(join(after, path)));
}

/** The hunks that lead from a file's fixed release back to its buggy one. Latin-1 keeps every byte as it is. */
export function hunksBack(suite: Suite, { fixed, buggy }: Omit<Fix, "undo">, file: string): string[] {
  const paths = [fixed, buggy].map((version) => join(release(suite, version), file));
  const { stdout } = spawnSync("diff", ["-U2", ...paths], { encoding: "latin1" });
  return stdout.split(/(?<=\n)(?=@@ )/).slice(1);
}

function undoFix(suite: Suite, home: string, fix: Fix): void {
  for (const [file, numbers] of Object.entries(fix.undo)) {
    const hunks = hunksBack(suite, fix, file);
    const input = Buffer.from(["--- a\n+++ b\n", ...numbers.map((n) => hunks[n])].join(""), "latin1");
    const flags = ["--force", "--binary", "--no-backup-if-mismatch", "--reject-file=-"];
    execFileSync("patch", [...flags, file], { cwd: home, input });
  }
}

function commit(home: string, tag: string): void {
  const settings = ["user.name=corpus", "user.email=corpus@example.invalid", "core.autocrlf=false"];
  const git = (...values: string[]): string =>
    run(home, "git", ...settings.flatMap((setting) => ["-c", setting]), ...values);
  git("add", "--all");
  git("commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message", tag);
  git("tag", tag);
}

/** Suites with the same dependencies take turns in one folder. */
function installed(suite: Suite): string {
  const hash = createHash("sha1").update(JSON.stringify(suite.dependencies)).digest("hex").slice(0, 8);
  const home = corpusFolder("projects", `${folderName(suite)}-${hash}`);
  layOut(suite, home);
  install(home);
  run(home, "git", "init", "--quiet", "--initial-branch=main");
  return home;
}

/**
 * Gives the folder of an installed git repository with two commits: the tag `base`, and all that changed up to the
 * tested release, with any given fixes undone.
 */
export function replay(suite: Suite, ...fixes: Fix[]): string {
  const home = installed(suite);
  swapSources(suite, home, suite.head, suite.base);
  commit(home, "base");
  swapSources(suite, home, suite.base, suite.head);
  for (const fix of fixes) undoFix(suite, home, fix);
  commit(home, "change");
  return home;
}

/** The same two commits for a failure that is no bug. Its tests are run by `npm test`. */
export function replayDisturbed(suite: Suite, { sources, raise, set }: Disturbance): string {
  const home = installed({ ...suite, dependencies: { ...suite.dependencies, ...raise } });
  const manifest = JSON.parse(readFileSync(join(home, "package.json"), "utf8")) as object;
  const declare = (dependencies: object, variables = {}): void => {
    const words = [...Object.entries(variables).map((pair) => pair.join("=")), ...suite.test.map(shellWord)];
    const scripts = { test: words.join(" ") };
    write(join(home, "package.json"), JSON.stringify({ ...manifest, scripts, dependencies }, null, 2));
  };
  declare(suite.dependencies);
  commit(home, "base");
  declare({ ...suite.dependencies, ...raise }, set);
  if (sources) swapSources(suite, home, suite.head, sources);
  commit(home, "change");
  return home;
}
