/** Gives a clone the dependencies of its revision. Each install is kept, for other bugs that need the same. */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FaultlensError } from "../api/error.ts";
import { ownFolder } from "./checkout.ts";
import { type Shell, run } from "./shell.ts";

const LOCK_FILES = ["package-lock.json", "npm-shrinkwrap.json"];
/** A file in node_modules that holds the install's key. It is empty until npm has finished. */
const KEY_FILE = ".faultlens-install";

const contentOf = (path: string): string | undefined =>
  existsSync(path) ? readFileSync(path, "utf8") : undefined;

/** Rounding the date lets bugs share an install, whichever of them is run first. */
const endOfMonth = (date: Date, monthsLater = 0): string =>
  new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + monthsLater + 1)).toISOString().slice(0, 10);

/** Identifies all that decides what node_modules holds. Nothing if the project has no dependencies. */
function installKey({ folder, scripts }: Shell, ...more: unknown[]): string | undefined {
  const manifest = JSON.parse(contentOf(join(folder, "package.json")) ?? "{}") as Record<string, unknown>;
  const wanted = [manifest.dependencies, manifest.devDependencies, manifest.optionalDependencies];
  if (!wanted.some(Boolean)) return undefined;
  const locks = LOCK_FILES.map((name) => contentOf(join(folder, name)));
  const facts = [wanted, locks, scripts, process.versions.modules, more];
  return createHash("sha1").update(JSON.stringify(facts)).digest("hex");
}

/**
 * A node_modules that faultlens did not make is left alone.
 * `preCommand` may add packages, so bugs with different ones share no install.
 */
export function installDependencies(shell: Shell, date: Date, preCommand: string | undefined): void {
  const [modules, before] = [join(shell.folder, "node_modules"), endOfMonth(date)];
  const [key, current] = [installKey(shell, before, preCommand), contentOf(join(modules, KEY_FILE))];
  if (key === undefined || key === current || (current === undefined && existsSync(modules))) return;

  // Installs are moved and not linked, since Node would resolve a link to a path outside the project.
  const kept = (name: string): string => join(ownFolder(shell.folder), `install-${name}`);
  if (current && !existsSync(kept(current))) renameSync(modules, kept(current));
  else rmSync(modules, { recursive: true, force: true });
  if (existsSync(kept(key))) return renameSync(kept(key), modules);

  const mark = (text: string): void => {
    mkdirSync(modules, { recursive: true });
    writeFileSync(join(modules, KEY_FILE), text);
  };
  mark("");
  const install = (...limit: string[]): number =>
    run(shell, ["npm", "install", "--no-save", "--loglevel=error", ...limit]);
  // A version that existed at the time may have been unpublished since, and the next one is the nearest substitute.
  const status = install(`--before=${before}`) && install(`--before=${endOfMonth(date, 12)}`) && install();
  mark(status === 0 ? key : "");
  if (status !== 0)
    throw new FaultlensError("npm could not install the dependencies.", { code: "not-installed" });
}

/** Undoes what an `npm install NAME` in `work` saves, which would keep git from switching to another revision. */
export function withManifestKept<Result>(folder: string, work: () => Result): Result {
  const files = ["package.json", ...LOCK_FILES].map((name) => join(folder, name));
  const saved = files.map((path) => [path, contentOf(path)] as const);
  try {
    return work();
  } finally {
    for (const [path, content] of saved.filter(([path, content]) => contentOf(path) !== content)) {
      if (content === undefined) rmSync(path);
      else writeFileSync(path, content);
    }
  }
}
