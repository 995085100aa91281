// Keeps the recorder in the environment of new processes, and says so where a test takes it out.
import childProcess from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { FileJournal } from "../node/journal.ts";
import { Variables } from "../node/variables.ts";
import { intercept } from "../runtime/intercept.ts";
import { PRELOADS_VARIABLE, projectPath, type Settings, SETTINGS_VARIABLE, shimFolder } from "../settings.ts";
import type { Instrumenter } from "./instrumenter.ts";

interface Options {
  env: NodeJS.ProcessEnv;
  cwd?: string | URL;
}

const STARTERS = ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"] as const;

const hasEnvironment = (value: unknown): value is Options => !!(value as Partial<Options> | undefined)?.env;

/** Yarn puts a `node` of its own before ours on the PATH. It and cross-env also overwrite NODE_OPTIONS. */
export function restored(
  env: NodeJS.ProcessEnv,
  shims: string,
  platform = process.platform,
): NodeJS.ProcessEnv {
  const variables = new Variables({ ...env }, platform);
  const [preloads, options = ""] = [variables.get(PRELOADS_VARIABLE), variables.get("NODE_OPTIONS")];
  if (!preloads) return env;
  if (!options.includes(preloads)) variables.set("NODE_OPTIONS", `${preloads} ${options}`.trim());
  if (variables.path.includes(shims))
    variables.path = [shims, ...variables.path.filter((folder) => folder !== shims)];
  return variables.values;
}

export function hookChildProcesses(
  settings: Settings,
  instrumenter: Instrumenter,
  journal: FileJournal,
): void {
  const preloads = process.env[PRELOADS_VARIABLE] ?? "";
  let isTesting = false;
  journal.whenTestsBegin(() => (isTesting = true));

  // A test may check what its child was given, so its environment is left as the test made it.
  const noteLoss = (values: unknown[], { env, cwd = "" }: Options): void => {
    if (env[SETTINGS_VARIABLE] && env.NODE_OPTIONS?.includes(preloads)) return;
    const words = values
      .flat()
      .flatMap((value) => (typeof value === "string" ? [value, ...value.split(/[\s"']+/)] : []));
    for (const file of words.map((word) => resolve(String(cwd), word))) {
      if (!/\.\w+$/.test(file) || !instrumenter.isChosen(file) || !existsSync(file)) continue;
      journal.write({
        type: "problem",
        problem: "unrecorded-process",
        subject: projectPath(settings.root, file),
      });
    }
  };

  for (const name of STARTERS) {
    intercept(childProcess, name, (proceed, values: unknown[]) => {
      const options = values.find(hasEnvironment);
      if (!options) return proceed();
      if (isTesting) return (noteLoss(values, options), proceed());
      const changed = { ...options, env: restored(options.env, shimFolder(settings)) };
      return proceed(...values.map((value) => (value === options ? changed : value)));
    });
  }
}
