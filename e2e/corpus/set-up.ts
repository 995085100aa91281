/** Generates the files that a package's tests need and its tarball lacks. */
import { readFileSync } from "node:fs";
import { transformSync } from "esbuild";
import picomatch from "picomatch";

/** One file, test/all.js, loads the others, which saves node:test a process for each. */
interface OneProcess {
  kind: "one-process";
  /** Globs within test/, in the order of loading. */
  files: string[];
  /** Leaves out the paths that hold one of these. */
  without?: string[];
  /** The tests are written for tape. */
  tape?: boolean;
}

/** TypeScript under ts-jest, with no type checks. */
interface Jest {
  kind: "jest";
  config: object;
  timeZone?: string;
  compilerOptions?: object;
}

/** All test files share one process, so what one leaves behind may need clearing before the next. */
interface Vitest {
  kind: "vitest";
  config: object;
  /** Conditions for a package's `exports`. */
  conditions?: string[];
  resetModules?: boolean;
  /** The name of a global collection. */
  clearGlobal?: string;
}

/** The tests load a built file, which hands on its source instead. */
interface Unbuilt {
  kind: "unbuilt";
  built: string;
  /** As the built file would require it. */
  source: string;
}

export type SetUp = OneProcess | Jest | Vitest | Unbuilt;

type Files = Record<string, string>;

const json = (value: unknown): string => JSON.stringify(value, null, 2);
const lines = (...parts: (string | false | undefined)[]): string => `${parts.filter(Boolean).join("\n")}\n`;

function oneProcessFiles({ files, without = [], tape }: OneProcess, shipped: string[]): Files {
  const candidates = shipped
    .filter((path) => path.startsWith("test/") && !without.some((part) => path.includes(part)))
    .map((path) => path.slice("test/".length))
    .sort();
  const chosen = files.flatMap((glob) => candidates.filter((path) => picomatch.isMatch(path, glob)));
  return {
    "test/all.js": lines(...chosen.map((path) => `require(${json(`./${path}`)});`)),
    ...(tape && tapeFiles()),
  };
}

function tapeFiles(): Files {
  const source = readFileSync(new URL("tape.ts", import.meta.url), "utf8");
  const footer = "module.exports = module.exports.tape;";
  return {
    "test/tape/index.js": transformSync(source, { loader: "ts", format: "cjs", footer }).code,
    "test/tape/package.json": json({ name: "tape", version: "0.0.0" }),
  };
}

function jestFiles({ config, timeZone, compilerOptions }: Jest): Files {
  const transform = { "\\.ts$": ["ts-jest", { isolatedModules: true, diagnostics: false }] };
  return {
    "jest.config.cjs": lines(
      timeZone && `process.env.TZ = ${json(timeZone)};`,
      `module.exports = ${json({ ...config, transform })};`,
    ),
    ...(compilerOptions && { "tsconfig.json": json({ compilerOptions }) }),
  };
}

function vitestFiles({ config, conditions, resetModules, clearGlobal }: Vitest): Files {
  const oneProcess = { pool: "forks", minWorkers: 1, maxWorkers: 1, isolate: false };
  const test = { ...config, ...oneProcess, cache: false, setupFiles: ["vitest.setup.mjs"] };
  const resolving = conditions && { resolve: { conditions }, ssr: { resolve: { conditions } } };
  return {
    "vitest.config.mjs": lines(`export default ${json({ ...resolving, test })};`),
    "vitest.setup.mjs": lines(
      resetModules && '(await import("vitest")).vi.resetModules();',
      clearGlobal && `globalThis[${json(clearGlobal)}]?.clear();`,
    ),
  };
}

/** The text of each file to add, by path. `shipped` lists the tarball's files. */
export function setUpFiles(setUp: SetUp, shipped: string[]): Files {
  switch (setUp.kind) {
    case "one-process":
      return oneProcessFiles(setUp, shipped);
    case "jest":
      return jestFiles(setUp);
    case "vitest":
      return vitestFiles(setUp);
    case "unbuilt":
      return { [setUp.built]: lines(`module.exports = require(${json(setUp.source)});`) };
  }
}
