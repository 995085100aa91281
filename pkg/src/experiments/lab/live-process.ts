// A runner's process that stays alive between rounds.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { ProcessTree } from "../../record/launch/process-tree.ts";
import { requireOption, Variables } from "../../record/node/variables.ts";
import { recorderBundle } from "../../recorder-bundle.ts";
import type { LiveRunner } from "../agent/runners/live-runner.ts";
import {
  type Launch,
  type NEEDS_RESTART,
  type Report,
  type Request,
  type Round,
  RUNNER_VARIABLE,
  SETTINGS_VARIABLE,
} from "../protocol.ts";
import type { Scratch } from "./scratch.ts";

/** How long the hooks that tear a suite down may take before the process is killed. */
const TEARDOWN_MS = 500;
/** Set this variable to see what the runner prints. */
const DEBUG_VARIABLE = "FAULTLENS_DEBUG";

export function agentVariables({ settings }: Scratch, { checkTypes }: Round): NodeJS.ProcessEnv {
  return {
    [SETTINGS_VARIABLE]: JSON.stringify(settings),
    // @babel/register keeps one compiled text for each path, and would keep an edited one.
    BABEL_DISABLE_CACHE: "1",
    // Switches do not pass ts-node's type checks.
    ...(checkTypes ? {} : { TS_NODE_LOG_ERROR: "true" }),
  };
}

/** Resolves with nothing if the signal comes first. */
async function unless<T>(signal: AbortSignal, work: Promise<T>): Promise<T | undefined> {
  if (signal.aborted) return undefined;
  let giveUp = (): void => undefined;
  const aborted = new Promise<undefined>((resolve) => (giveUp = () => resolve(undefined)));
  signal.addEventListener("abort", giveUp);
  try {
    return await Promise.race([work, aborted]);
  } finally {
    signal.removeEventListener("abort", giveUp);
  }
}

export class LiveProcess {
  readonly #server = createServer();
  readonly #exited: Promise<undefined>;
  readonly #connected: Promise<{ socket: Socket; lines: AsyncIterator<string> } | undefined>;
  #isIdle = false;

  constructor(
    private readonly scratch: Scratch,
    runner: LiveRunner,
    launch: Launch,
    first: Round,
  ) {
    const variables = new Variables({
      ...launch.env,
      ...agentVariables(scratch, first),
      [RUNNER_VARIABLE]: runner.name,
    });
    variables.set(
      "NODE_OPTIONS",
      `${requireOption(recorderBundle("agent.cjs"))} ${variables.get("NODE_OPTIONS") ?? ""}`,
    );
    const output = process.env[DEBUG_VARIABLE] ? 2 : "ignore";
    this.#server.listen(scratch.settings.socket);
    const child = spawn(
      launch.execPath,
      runner.commandLine?.(launch, first.file) ?? [...launch.execArgv, ...launch.argv],
      {
        cwd: launch.cwd,
        env: variables.values,
        detached: ProcessTree.needsOwnGroup,
        stdio: ["ignore", output, output],
      },
    );
    if (child.pid) scratch.noteProcess(child.pid);
    this.#exited = once(child, "exit").then(
      () => undefined,
      () => undefined,
    );
    const connection = once(this.#server, "connection").then(([socket]: Socket[]) => {
      if (!socket) return undefined;
      const lines = createInterface({ input: socket });
      lines.on("error", () => lines.close());
      return { socket, lines: lines[Symbol.asyncIterator]() };
    });
    this.#connected = Promise.race([connection, this.#exited]);
  }

  /** Resolves with whether the runner has reached the point where it takes rounds. */
  async ready(signal: AbortSignal): Promise<boolean> {
    return !!(await unless(signal, this.#connected));
  }

  /** Resolves with nothing if the process dies first, or if the signal comes. It must then be ended. */
  async ask(request: Request, signal: AbortSignal): Promise<Report | typeof NEEDS_RESTART | undefined> {
    const agent = await unless(signal, this.#connected);
    if (!agent) return undefined;
    this.#isIdle = false;
    agent.socket.write(`${JSON.stringify(request)}\n`);
    const answer = await unless(
      signal,
      agent.lines.next().catch(() => undefined),
    );
    if (!answer || answer.done) return undefined;
    this.#isIdle = true;
    return JSON.parse(answer.value) as Report | typeof NEEDS_RESTART;
  }

  async end(): Promise<void> {
    if (this.#isIdle) {
      (await this.#connected)?.socket.write(`"end"\n`);
      await unless(AbortSignal.timeout(TEARDOWN_MS), this.#exited);
    }
    this.scratch.killProcesses();
    await this.#exited;
    (await this.#connected.catch(() => undefined))?.socket.destroy();
    this.#server.close();
    this.scratch.putFilesBack();
  }
}
