// Finds out how the test command starts its runner, so that experiments can start that alone, without the
// linters, builds and coverage tools around it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Variables } from "../../record/node/variables.ts";
import { runTests } from "../../record/run-tests.ts";
import { PRELOADS_VARIABLE } from "../../record/settings.ts";
import { recorderBundle } from "../../recorder-bundle.ts";
import { JsonLines } from "../json-lines.ts";
import { type Launch, type LaunchSearch, SEARCH_VARIABLE } from "../protocol.ts";

const LOOK_EVERY_MS = 10;
/** The variables through which the recorder reaches a process, and those that make Node.js report to another. */
const NOT_PASSED_ON =
  /^(FAULTLENS_(RECORDING|ANCESTORS|PRELOADS|ONLY|SHIM|FIND_RUNNER)|NODE_(TEST_CONTEXT|V8_COVERAGE|CHANNEL_FD))$/;

function withoutRecorder(launch: Launch): Launch {
  const variables = new Variables({ ...launch.env });
  variables.set(
    "NODE_OPTIONS",
    variables
      .get("NODE_OPTIONS")
      ?.replaceAll(variables.get(PRELOADS_VARIABLE) ?? "", "")
      .trim(),
  );
  const env = Object.entries(variables.values).filter(([name]) => !NOT_PASSED_ON.test(name));
  return { ...launch, env: Object.fromEntries(env) };
}

/** Give its `options` to a recording, and afterwards it knows the runners that were started. */
export class LaunchFinder {
  readonly options: { preloads: string[]; env: NodeJS.ProcessEnv };
  readonly #folder = mkdtempSync(join(tmpdir(), "faultlens-"));
  readonly #log = join(this.#folder, "launches.jsonl");

  constructor(stop = false) {
    const search: LaunchSearch = { log: this.#log, stop };
    this.options = {
      preloads: [recorderBundle("find-runner.cjs")],
      env: { [SEARCH_VARIABLE]: JSON.stringify(search) },
    };
  }

  get launches(): Launch[] {
    return new JsonLines<Launch>(this.#log).all().map(withoutRecorder);
  }

  dispose(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

/** For a stored run: starts the command, and kills it as soon as it has started a runner. */
export async function findLaunches(command: string[], cwd: string, signal?: AbortSignal): Promise<Launch[]> {
  const finder = new LaunchFinder(true);
  const found = new AbortController();
  const look = setInterval(() => finder.launches.length > 0 && found.abort(), LOOK_EVERY_MS);
  try {
    const env = { ...finder.options.env, npm_config_ignore_scripts: "true" };
    const options = {
      ...finder.options,
      env,
      cwd,
      exclude: ["**"],
      signal: signal ? AbortSignal.any([signal, found.signal]) : found.signal,
    };
    (await runTests(command, { ...options, output: "ignore" })).dispose();
    return finder.launches;
  } finally {
    clearInterval(look);
    finder.dispose();
  }
}
