// Notes how each test runner's own process was started. The entry of a bundle, which a recording preloads.
import { renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { isMainThread } from "node:worker_threads";
import { withRealFs } from "../../record/node/real-fs.ts";
import { RERUNNERS } from "../../runners/rerunners.ts";
import { type Launch, type LaunchSearch, SEARCH_VARIABLE } from "../protocol.ts";
import { sealed } from "../sealed.ts";
import { endsScript, hasPostScript } from "./script-end.ts";

function search({ folder, key, ...outer }: LaunchSearch): void {
  const { execPath, execArgv, argv, env } = process;
  const start = {
    execPath,
    execArgv: [...execArgv],
    argv: argv.slice(1),
    cwd: process.cwd(),
    env: { ...env },
  };
  const script = env.npm_lifecycle_script ?? outer.script;
  const isFirstOfScript = script !== outer.script || !outer.hasBegun;
  const isLast =
    outer.isLast &&
    (!isFirstOfScript ||
      (endsScript(script, [execPath, ...execArgv, ...start.argv]) &&
        !(env.npm_lifecycle_script && hasPostScript(env))));
  env[SEARCH_VARIABLE] = JSON.stringify({
    folder,
    key,
    script,
    hasBegun: true,
    isLast,
  } satisfies LaunchSearch);

  const path = join(folder, `${Date.now()}-${process.pid}`);
  let launch: Launch | undefined;
  for (const { name, version, recognise } of RERUNNERS) {
    recognise((more = {}) => {
      // Neither its workers nor what its tests start are runners to start again.
      Reflect.deleteProperty(env, SEARCH_VARIABLE);
      if ((launch ??= { runner: name, isLast, ...start }).runner !== name) return;
      launch.execArgv.push(...(more.execArgv ?? []));
      launch.argv.push(...(more.argv ?? []));
      launch.version ??= version ?? versionOf(name, start.argv[0]);
      const bytes = sealed(launch, key);
      withRealFs(() => (writeFileSync(`${path}.new`, bytes), renameSync(`${path}.new`, path)));
    });
  }
}

function versionOf(runner: string, script = ""): string | undefined {
  try {
    return (createRequire(script)(`${runner.toLowerCase()}/package.json`) as { version: string }).version;
  } catch {
    return undefined;
  }
}

const settings = process.env[SEARCH_VARIABLE];
if (settings && isMainThread) search(JSON.parse(settings) as LaunchSearch);
