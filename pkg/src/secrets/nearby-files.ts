// The env files and settings near a folder, whether or not anything loads them.
import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

const ENV_FILE = /^\.env(rc|[.-].*)?$|\.env$|^\.dev\.vars$/;
const SETTINGS_FILE =
  /^(?!.*\.(test|spec)\.).*(secret|credential|key|auth|local|config|setting)s?\b.*\.(json|ya?ml|toml|ini|[cm]?[jt]s)$|^\.npmrc$/;
const LARGEST_FILE = 1 << 16;
/** Projects also keep them in folders such as `config` and `test`. */
const MOST_SUBFOLDERS = 50;

export const isEnvFile = (name: string): boolean => ENV_FILE.test(name);

/** What can't be read here can't be read by the tests either. */
function orNothing<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

const entriesOf = (folder: string): Dirent[] => orNothing(() => readdirSync(folder, { withFileTypes: true }));

/** A password manager may put a pipe in a file's place, and reading that would wait. */
function textOf(file: string): string[] {
  const stats = statSync(file);
  return stats.isFile() && stats.size <= LARGEST_FILE ? [readFileSync(file, "utf8")] : [];
}

/** Empty outside a repository. */
function foldersUpToRepository(folder: string): string[] {
  if (existsSync(join(folder, ".git"))) return [folder];
  const above = folder === dirname(folder) ? [] : foldersUpToRepository(dirname(folder));
  return above.length > 0 ? [folder, ...above] : [];
}

/** The text of each file in the folder, above it within its repository, or one level below it. */
export function nearbyFiles(folder: string): { envFiles: string[]; settings: string[] } {
  const subfolders = entriesOf(folder)
    .filter((entry) => entry.isDirectory() && !/^(node_modules|\.git)$/.test(entry.name))
    .slice(0, MOST_SUBFOLDERS)
    .map(({ name }) => join(folder, name));
  const files = [...new Set([folder, ...foldersUpToRepository(folder), ...subfolders])].flatMap((near) =>
    entriesOf(near).map(({ name }) => ({ near, name })),
  );
  const textsOf = (names: RegExp): string[] =>
    files
      .filter(({ name }) => names.test(name))
      .flatMap(({ near, name }) => orNothing(() => textOf(join(near, name))));
  return { envFiles: textsOf(ENV_FILE), settings: textsOf(SETTINGS_FILE) };
}
