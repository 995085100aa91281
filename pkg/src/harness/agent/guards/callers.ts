// Tells what a runner and its compilers do for themselves from what the project's code does.
import { dirname } from "node:path";
import { callSites, scriptPath } from "../../../record/node/call-sites.ts";

const DEEPEST = 60;

/** Packages that work beneath `require` and `import`, so that the project's code may be their caller. */
const LOADERS =
  /^(jest-(haste-map|resolve|config|changed-files)|@jest\/transform|(babel|ts)-jest|@swc\/jest|tsx|ts-node|@babel\/register|@swc-node\/.+|@swc\/register|esbuild-(register|jest)|pirates|jiti)$/;
/** Packages that a runner compiles with, and that a project may also call for a build of its own. */
const COMPILERS =
  /^(vite|rolldown-vite|esbuild|@?(rolldown|rollup|swc|oxc[\w-]*|tailwindcss)(\/.+)?|lightningcss|unrs-resolver|sass(-embedded)?|fsevents|@parcel\/watcher)$/;

export const packageOf = (path: string): string | undefined =>
  /.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(path)?.[1]?.replace("\\", "/");

export interface Callers {
  /** Whether a file of the project is on the stack. */
  isOwnCode: boolean;
  /** Whether the call is a loader's or a compiler's own work. */
  isTool: boolean;
  /** Whether a loader makes the call itself, rather than a package that it is loading. */
  isLoader: boolean;
  /** Whether Node.js or a runner is loading a module for the caller. */
  isAtLoad: boolean;
}

export function callers(root: string, isTesting: boolean): Callers {
  // Innermost first, up to the project's own code. An empty name marks the load of a module.
  const packages: string[] = [];
  let isOwnCode = false;
  for (const site of callSites(DEEPEST)) {
    const script = site.getFileName() ?? "";
    // A tool that only awaits the work, as Jest awaits a global set-up, is not the one that does it.
    const isCalling = !site.isAsync();
    if (isCalling && script.startsWith("node:internal/modules/")) packages.push("");
    const path = scriptPath(script) ?? script;
    if (script.startsWith("node:") || dirname(path) === __dirname || !(script || site.isEval())) continue;
    const name = packageOf(path.startsWith(root) ? path.slice(root.length) : path);
    if ((isOwnCode = !name)) break;
    if (isCalling) packages.push(name);
  }
  const [first = ""] = packages;
  const loader = packages.findIndex((name) => LOADERS.test(name));
  // A loader is also beneath the top-level code of every package that a test loads.
  const isLoaders = loader >= 0 && (COMPILERS.test(first) || !packages.slice(0, loader).includes(""));
  // A runner's packages look the machine over as they load, which no edit can have a part in.
  const isRunners = !isOwnCode && !isTesting && packages.some((name) => !name || COMPILERS.test(name));
  const isAtLoad = packages.some((name) => /^(|jest-runtime|vitest|vite-node)$/.test(name));
  return {
    isOwnCode,
    isTool: isLoaders || isRunners,
    isLoader: loader === 0,
    isAtLoad,
  };
}
