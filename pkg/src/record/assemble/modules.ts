// Finds the recorded source that an import names, without the project's own resolver.
import { isBuiltin } from "node:module";
import { posix } from "node:path";

/** A path without what an import may leave out or spell otherwise: its extension, and a final `index`. */
const stemOf = (path: string): string =>
  path.replace(/\.[cm]?[jt]sx?$/, "").replace(/(^|\/)(index)?$/, "") || ".";

/** The folders and name of a module, last first. A package's name does not mention its source folder. */
const partsOf = (stem: string): string[] =>
  stem
    .split("/")
    .filter((part) => !/^(src|lib|dist)$/.test(part))
    .map((part) => part.replace(/^[@#~$]/, ""))
    .reverse();

export class Modules {
  readonly #paths: Set<string>;
  readonly #byStem = new Map<string, string>();
  readonly #byName = new Map<string | undefined, string[]>();

  constructor(paths: Iterable<string>) {
    this.#paths = new Set(paths);
    for (const path of this.#paths) {
      // `a.js` comes before `a/index.js`.
      if (!this.#byStem.has(stemOf(path))) this.#byStem.set(stemOf(path), path);
      const [name] = partsOf(stemOf(path));
      if (!this.#byName.get(name)?.push(path)) this.#byName.set(name, [path]);
    }
  }

  resolve(specifier: string, importer: string): string | undefined {
    if (!specifier.startsWith(".")) return isBuiltin(specifier) ? undefined : this.#guess(specifier);
    const path = posix.join(posix.dirname(importer), specifier);
    return this.#paths.has(path) ? path : this.#byStem.get(stemOf(path));
  }

  /** For a path alias or a workspace package: the one source whose path ends most like it. */
  #guess(specifier: string): string | undefined {
    const wanted = partsOf(stemOf(specifier));
    let candidates = this.#byName.get(wanted[0]) ?? [];
    for (let part = 1; candidates.length > 1 && part <= wanted.length; part++)
      candidates = candidates.filter((path) => partsOf(stemOf(path))[part] === (wanted[part] || undefined));
    return candidates.length === 1 ? candidates[0] : undefined;
  }
}
