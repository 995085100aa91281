/** The packages whose installed version is not the one that the base had, or that the project asks for. */
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import semver from "semver";
import type { Dependency, Line } from "../../../generated/engine.js";
import { folderInRepository, git } from "../git.ts";
import { textOnDisk } from "../on-disk.ts";
import { LOCK_FILES, lockedVersions, type Versions } from "./lock-files.ts";
import type { Project } from "./project.ts";

interface Manifest {
  version?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

interface Installed extends Manifest {
  version: string;
  folder: string;
}

interface Locks {
  before: Versions;
  now: Versions;
  differ: boolean;
}

function manifestIn(text: string | undefined): Manifest {
  try {
    return { ...(JSON.parse(text ?? "") as Manifest) };
  } catch {
    return {};
  }
}

const rangesIn = ({ dependencies, devDependencies }: Manifest): Map<string, string> =>
  new Map(Object.entries({ ...devDependencies, ...dependencies }));

/** Looks where Node.js would. A package of the same workspace is a part of the change instead. */
function installed(name: string, from: string): Installed | undefined {
  const link = join(from, "node_modules", name);
  if (!existsSync(link)) return from === dirname(from) ? undefined : installed(name, dirname(from));
  const folder = realpathSync(link);
  const manifest = manifestIn(textOnDisk(folder, "package.json"));
  const version = semver.valid(manifest.version);
  return version && folder.includes("node_modules") ? { ...manifest, version, folder } : undefined;
}

/** A workspace's lock file is in a folder above its packages. */
function locksOf(project: Project, commit: string): Locks {
  const depth = (folderInRepository(project.root) ?? "").split("/").filter(Boolean).length;
  const paths = Array.from({ length: depth + 1 }, (_, up) =>
    LOCK_FILES.map((name) => "../".repeat(up) + name),
  );
  const path = paths.flat().find((it) => project.text(it) !== undefined);
  const now = (path && project.text(path)) ?? "";
  const before = (path && git(project.root, "show", `${commit}:./${path}`)) ?? "";
  const read = (text: string): Versions => lockedVersions(posix.basename(path ?? ""), text);
  return { before: read(before), now: read(now), differ: before !== now };
}

/** What a range and a lock file ask for, unless the version is that. */
function wantedInstead(
  version: string,
  range: string | undefined,
  locked: Set<string> | undefined,
): string | undefined {
  const valid = semver.validRange(range) ? (range as string) : "*";
  const options = { includePrerelease: true };
  const fits = [...(locked ?? [])].filter((it) => semver.satisfies(it, valid, options));
  if (fits.length === 0) return semver.satisfies(version, valid, options) ? undefined : valid;
  return fits.includes(version) ? undefined : (semver.maxSatisfying(fits, `<${version}`) ?? fits[0]);
}

function compared(name: string, { version }: Installed, before: string): Dependency {
  const isBreaking = !semver.satisfies(version, `^${semver.minVersion(before)?.version}`);
  return { name, before, installed: version, isBreaking };
}

/** The changed packages that a direct dependency brings in. `seen` holds the folders that were looked at. */
function changedBeneath(direct: Installed, { before }: Locks, seen: Set<string>): Dependency[] {
  const [queue, changed] = [[direct], [] as Dependency[]];
  for (const { dependencies = {}, folder } of queue) {
    for (const name of Object.keys(dependencies)) {
      const found = installed(name, folder);
      if (!found || seen.has(found.folder)) continue;
      seen.add(found.folder);
      queue.push(found);
      const earlier = wantedInstead(found.version, undefined, before.get(name));
      if (earlier) changed.push(compared(name, found, earlier));
    }
  }
  return changed;
}

function changedIn(manifest: string, project: Project, commit: string, locks: Locks): Dependency[] {
  const earlierRanges = rangesIn(manifestIn(git(project.root, "show", `${commit}:./${manifest}`)));
  const direct = [...rangesIn(manifestIn(project.text(manifest)))].flatMap(([name, range]) => {
    const found = installed(name, join(project.root, dirname(manifest)));
    return found ? { name, range, found } : [];
  });
  const seen = new Set(direct.map(({ found }) => found.folder));
  return direct.flatMap(({ name, range, found }) => {
    const line = project
      .lines(manifest)
      .findLastIndex((text) => text.includes(`"${name}"`) && text.includes(`"${range}"`));
    const declared: Line = { file: manifest, line: Math.max(line, 0) + 1 };
    // An override can put a version outside its range, and then the lock file has it.
    const isLocked = (versions: Versions): boolean => !!versions.get(name)?.has(found.version);
    const wanted = isLocked(locks.now) ? undefined : wantedInstead(found.version, range, locks.now.get(name));
    const earlierRange = earlierRanges.get(name);
    const isAsBefore = earlierRange === undefined || (earlierRange === range && isLocked(locks.before));
    const earlier = isAsBefore
      ? undefined
      : wantedInstead(found.version, earlierRange, locks.before.get(name));
    const before = wanted ?? earlier;
    const beneath = locks.differ ? changedBeneath(found, locks, seen) : [];
    return [
      ...(before ? [{ ...compared(name, found, before), isStale: wanted !== undefined, declared }] : []),
      ...beneath.map((part) => ({ ...part, via: name, declared })),
    ];
  });
}

/** `files` are those that the failing tests may have run, which in a workspace have several manifests. */
export function changedDependencies(project: Project, commit: string, files: string[]): Dependency[] {
  const nearest = (folder: string): string => {
    const path = posix.join(folder, "package.json");
    const isLast = folder === "." || folder.endsWith("..") || folder === posix.dirname(folder);
    return isLast || project.text(path) !== undefined ? path : nearest(posix.dirname(folder));
  };
  const manifests = new Set(["package.json", ...files.map((file) => nearest(posix.dirname(file)))]);
  const locks = locksOf(project, commit);
  return [...manifests].flatMap((manifest) => changedIn(manifest, project, commit, locks));
}
