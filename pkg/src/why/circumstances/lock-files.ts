/** The versions that a lock file has of each package. */

export type Versions = Map<string, Set<string>>;

const NAME = String.raw`(?<name>(?:@[\w.~-]+/)?[\w.~-]+)`;
const VERSION = String.raw`(?<version>\d+\.\d+\.\d+[\w.+-]*?)`;
/** An entry of npm's, under `packages` or, before version 2 of the format, under `dependencies`. */
const NPM = String.raw`"(?:[^"\n]*node_modules/)?${NAME}": ?\{\s*"version": ?"${VERSION}"`;

/** Only an entry's name and version are needed, and a large lock file takes far longer to parse than to search. */
const ENTRIES: Record<string, string> = {
  "package-lock.json": NPM,
  "npm-shrinkwrap.json": NPM,
  "yarn.lock": String.raw`^"?${NAME}@.*:\r?\n  version:? "?${VERSION}"?\r?$`,
  "pnpm-lock.yaml": String.raw`^  '?/?${NAME}[@/]${VERSION}[_(':]`,
  "bun.lock": String.raw`: \["${NAME}@${VERSION}"`,
};

export const LOCK_FILES = Object.keys(ENTRIES);

export function lockedVersions(fileName: string, text: string): Versions {
  const versions: Versions = new Map();
  for (const { groups } of text.matchAll(new RegExp(ENTRIES[fileName] ?? "$^", "gm"))) {
    const { name = "", version = "" } = groups ?? {};
    versions.set(name, (versions.get(name) ?? new Set<string>()).add(version));
  }
  return versions;
}
