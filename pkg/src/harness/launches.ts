// Finds out how the test command starts its runners, so that experiments can start those alone, without the
// linters, builds and coverage tools around them.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { Variables } from "../record/node/variables.ts";
import { PRELOADS_VARIABLE } from "../record/settings.ts";
import { recorderBundle } from "../recorder-bundle.ts";
import { type Launch, type LaunchSearch, SEARCH_VARIABLE } from "./protocol.ts";
import { newKey, unsealed } from "./sealed.ts";

/** The variables through which the recorder or a coverage tool reaches a process, or Node.js reports to another. */
const NOT_PASSED_ON =
  /^(FAULTLENS_(RECORDING|ANCESTORS|PRELOADS|ONLY|SHIM|FIND_RUNNER)|NODE_(TEST_CONTEXT|V8_COVERAGE|CHANNEL_FD|PRELOAD_\w+))$/;

function withoutRecorder(launch: Launch): Launch {
  const variables = new Variables({ ...launch.env });
  const options = variables.get("NODE_OPTIONS")?.replaceAll(variables.get(PRELOADS_VARIABLE) ?? "", "");
  variables.set("NODE_OPTIONS", options?.trim());
  const env = Object.entries(variables.values).filter(([name]) => !NOT_PASSED_ON.test(name));
  return { ...launch, env: Object.fromEntries(env) };
}

/** Give its `options` to a recording, and afterwards it knows the runners that were started. */
export class LaunchFinder {
  readonly options: { preloads: string[]; env: NodeJS.ProcessEnv };
  readonly #folder = mkdtempSync(join(tmpdir(), "faultlens-"));
  readonly #key = newKey();

  constructor(command: string[]) {
    const search: LaunchSearch = {
      ...{ folder: this.#folder, key: this.#key },
      ...{ script: command.join(" "), hasBegun: false, isLast: true },
    };
    this.options = {
      preloads: [recorderBundle("find-runner.cjs")],
      env: { [SEARCH_VARIABLE]: JSON.stringify(search), npm_lifecycle_script: undefined },
    };
  }

  /** In the order in which they started. Of one that was started twice, as in a round, the last counts. */
  get launches(): Launch[] {
    const all = readdirSync(this.#folder)
      .filter((name) => !extname(name))
      .sort()
      .map((name) => withoutRecorder(unsealed(readFileSync(join(this.#folder, name)), this.#key)));
    const keyOf = ({ runner, cwd, execArgv, argv, env }: Launch): string =>
      JSON.stringify([runner, cwd, [...execArgv, ...argv].filter((word) => !/seed=/.test(word)), env]);
    return all.filter(
      (launch, index) => all.findLastIndex((other) => keyOf(other) === keyOf(launch)) === index,
    );
  }

  dispose(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
