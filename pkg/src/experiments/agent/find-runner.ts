// Notes how each test runner's own process was started. The entry of a bundle, which a recording preloads.
import { isMainThread } from "node:worker_threads";
import { JsonLines } from "../json-lines.ts";
import { type Launch, type LaunchSearch, SEARCH_VARIABLE } from "../protocol.ts";
import { LIVE_RUNNERS } from "./runners/index.ts";

function search({ log, stop }: LaunchSearch): void {
  const { execPath, execArgv, argv, env } = process;
  const start = {
    execPath,
    execArgv: [...execArgv],
    argv: argv.slice(1),
    cwd: process.cwd(),
    env: { ...env },
  };
  let isFound = false;
  for (const { name, recognise } of LIVE_RUNNERS) {
    recognise(() => {
      if (isFound) return;
      isFound = true;
      // Neither its workers nor what its tests start are runners to take over.
      Reflect.deleteProperty(env, SEARCH_VARIABLE);
      new JsonLines<Launch>(log).add({ runner: name, ...start });
      // It waits to be killed. If it ended by itself, the rest of a script might run.
      if (stop) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    });
  }
}

const settings = process.env[SEARCH_VARIABLE];
if (settings && isMainThread) search(JSON.parse(settings) as LaunchSearch);
