// The variables of the env files near a folder, whether or not anything loads them.
import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";

const ENV_FILE = /^\.env(rc|[.-].*)?$|\.env$|^\.dev\.vars$/;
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

function foldersUpToRepository(folder: string): string[] {
  const isTop = folder === dirname(folder) || existsSync(join(folder, ".git"));
  return isTop ? [folder] : [folder, ...foldersUpToRepository(dirname(folder))];
}

export function envFileVariables(folder: string): [name: string, value: string | undefined][] {
  const subfolders = entriesOf(folder)
    .filter((entry) => entry.isDirectory() && !/^(node_modules|\.git)$/.test(entry.name))
    .slice(0, MOST_SUBFOLDERS)
    .map(({ name }) => join(folder, name));
  return [...foldersUpToRepository(folder), ...subfolders]
    .flatMap((near) => entriesOf(near).flatMap(({ name }) => (isEnvFile(name) ? join(near, name) : [])))
    .flatMap((file) =>
      // A password manager may put a pipe there, and reading that would wait.
      orNothing(() => (statSync(file).isFile() ? Object.entries(parseEnv(readFileSync(file, "utf8"))) : [])),
    );
}
