// Keeps the recorder in the environment of new processes and workers, and says so where a test takes it out.
import childProcess from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import threads from "node:worker_threads";
import type { FileJournal } from "../node/journal.ts";
import { Variables } from "../node/variables.ts";
import { intercept } from "../runtime/intercept.ts";
import type { Recorder } from "../runtime/recorder.ts";
import {
  ANCESTORS_VARIABLE,
  PRELOADS_VARIABLE,
  projectPath,
  type Settings,
  SETTINGS_VARIABLE,
  shimFolder,
} from "../settings.ts";
import type { Instrumenter } from "./instrumenter.ts";

interface Options {
  env: NodeJS.ProcessEnv;
  cwd?: string | URL;
}

const STARTERS = ["spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork"] as const;

/** A worker's `env` may also be the symbol that shares its parent's. */
function hasEnvironment(value: unknown): value is Options {
  const env = (value as Partial<Options> | undefined)?.env;
  return !!env && typeof env === "object";
}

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

/** The words of a command that name files. */
function filesNamedIn(values: unknown[], cwd: string | URL = ""): string[] {
  const pathOf = (value: unknown): unknown =>
    value instanceof URL && value.protocol === "file:" ? fileURLToPath(value) : value;
  return values
    .flat()
    .map(pathOf)
    .flatMap((value) => (typeof value === "string" ? [value, ...value.split(/[\s"']+/)] : []))
    .map((word) => resolve(String(pathOf(cwd)), word))
    .filter((file) => /\.\w+$|[\\/]bin[\\/][^\\/]+$/.test(file) && existsSync(file));
}

export function hookChildProcesses(
  settings: Settings,
  {
    instrumenter,
    journal,
    recorder,
  }: { instrumenter: Instrumenter; journal: FileJournal; recorder: Recorder },
): void {
  const { env: ownEnvironment } = process;
  const { [PRELOADS_VARIABLE]: preloads = "", [ANCESTORS_VARIABLE]: ancestors } = ownEnvironment;
  let isTesting = false;
  journal.whenTestsBegin(() => (isTesting = true));

  function start<T>(values: unknown[], proceed: (...values: unknown[]) => T): T {
    const options = values.find(hasEnvironment);
    const given = (env: NodeJS.ProcessEnv): T =>
      proceed(...values.map((value) => (value === options ? { ...options, env } : value)));
    if (!isTesting) {
      if (options) return given(restored(options.env, shimFolder(settings)));
      const { NODE_OPTIONS } = restored(ownEnvironment, shimFolder(settings));
      if (NODE_OPTIONS) ownEnvironment.NODE_OPTIONS = NODE_OPTIONS;
      return proceed(...values);
    }

    // A test may check what its child was given, so nothing is added to an environment that the test has made.
    const env = options?.env ?? ownEnvironment;
    if (!env[SETTINGS_VARIABLE] || !env.NODE_OPTIONS?.includes(preloads)) {
      for (const file of filesNamedIn(values, options?.cwd).filter((file) => instrumenter.isChosen(file)))
        recorder.note("unrecorded-process", projectPath(settings.root, file));
      return proceed(...values);
    }
    const withStarter = `${ancestors}@${recorder.chargedRow}`;
    if (options) return given({ ...env, [ANCESTORS_VARIABLE]: withStarter });
    env[ANCESTORS_VARIABLE] = withStarter;
    try {
      return proceed(...values);
    } finally {
      env[ANCESTORS_VARIABLE] = ancestors;
    }
  }

  for (const name of STARTERS) intercept(childProcess, name, (proceed, values) => start(values, proceed));
  threads.Worker = new Proxy(threads.Worker, {
    construct: (target, values, newTarget) =>
      start(values, (...changed) => Reflect.construct(target, changed, newTarget) as object),
  });
}
