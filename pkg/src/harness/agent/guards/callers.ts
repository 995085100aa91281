// Tells what a runner and its compilers do for themselves from what the project's code does.
import { dirname } from "node:path";
import { callSites, scriptPath } from "../../../record/node/call-sites.ts";

const DEEPEST = 60;

/** Packages that work beneath `require` and `import`, so that the project's code may be their caller. */
const LOADERS =
  /^(jest-(haste-map|resolve|runtime|config|changed-files)|@jest\/transform|(babel|ts)-jest|@swc\/jest|tsx|ts-node|@babel\/register|@swc-node\/.+|@swc\/register|esbuild-(register|jest)|pirates|jiti)$/;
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
}

export function callers(root: string, isTesting: boolean): Callers {
  const packages: string[] = [];
  let [isOwnCode, isAtLoad] = [false, false];
  for (const site of callSites(DEEPEST)) {
    const script = site.getFileName() ?? "";
    isAtLoad ||= script.startsWith("node:internal/modules/");
    const path = scriptPath(script);
    if (!path || dirname(path) === __dirname) continue;
    const name = packageOf(path.startsWith(root) ? path.slice(root.length) : path);
    if ((isOwnCode = !name)) break;
    packages.push(name);
  }
  // Jest's runtime is also beneath the top-level code of every package that a test loads.
  const isLoading = packages.some(
    (name, index) => LOADERS.test(name) && (name !== "jest-runtime" || index === 0),
  );
  // A runner's packages look the machine over as they load, which no edit can have a part in.
  const isRunners = !isOwnCode && !isTesting && (isAtLoad || packages.some((name) => COMPILERS.test(name)));
  return { isOwnCode, isTool: isLoading || isRunners, isLoader: LOADERS.test(packages[0] ?? "") };
}
