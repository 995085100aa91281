// A runner's process that stays alive between jobs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ProcessTree } from "../record/launch/process-tree.ts";
import { requireOption, Variables } from "../record/node/variables.ts";
import { recorderBundle } from "../recorder-bundle.ts";
import { killGroup } from "./clean-up.ts";
import {
  IS_DEBUGGING,
  type Job,
  type JobResult,
  type Launch,
  type Message,
  NEEDS_RESTART,
  RUNNER_VARIABLE,
} from "./protocol.ts";
import type { ProcessFolder } from "./scratch.ts";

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
  readonly #pid?: number;
  readonly #connected: Promise<{ socket: Socket; lines: AsyncIterator<string> } | undefined>;

  /** The launch has the command line to use. */
  constructor(
    readonly folder: ProcessFolder,
    launch: Launch,
    first: Job,
  ) {
    const socket = join(process.platform === "win32" ? "\\\\?\\pipe" : "", folder.settings.folder, "s");
    folder.settings.socket = socket;
    folder.announce(first);
    const variables = new Variables({
      ...launch.env,
      ...folder.variables(first),
      [RUNNER_VARIABLE]: launch.runner,
    });
    const options = [requireOption(recorderBundle("agent.cjs")), variables.get("NODE_OPTIONS") ?? ""];
    // Under Plug'n'Play the agent lies in a zip file, which only Yarn's own preload can open.
    variables.set("NODE_OPTIONS", (process.versions.pnp ? options.reverse() : options).join(" "));
    const output = IS_DEBUGGING ? 2 : "ignore";
    const child = spawn(launch.execPath, [...launch.execArgv, ...launch.argv], {
      cwd: launch.cwd,
      env: variables.values,
      detached: ProcessTree.needsOwnGroup,
      stdio: ["ignore", output, output],
    });
    this.#pid = child.pid;
    const connection = once(this.#server.listen(socket), "connection").then(([socket]: Socket[]) => {
      if (!socket) return undefined;
      const lines = createInterface({ input: socket });
      lines.on("error", () => lines.close());
      return { socket: socket.unref(), lines: lines[Symbol.asyncIterator]() };
    });
    this.#connected = Promise.race([connection, once(child, "exit").then(() => undefined)]).catch(
      () => undefined,
    );
  }

  /** Resolves with nothing if the process dies first, or if the signal comes. It must then be ended. */
  async ask(message: Message, signal: AbortSignal): Promise<JobResult | typeof NEEDS_RESTART | undefined> {
    const agent = await unless(signal, this.#connected);
    if (!agent) return undefined;
    if (typeof message === "object") this.folder.announce(message);
    agent.socket.write(`${JSON.stringify(message)}\n`);
    const answer = await unless(
      signal,
      agent.lines.next().catch(() => undefined),
    );
    return !answer || answer.done
      ? undefined
      : (JSON.parse(answer.value) as JobResult | typeof NEEDS_RESTART);
  }

  /** Lets the suite's last hooks run first, if they have something to tear down that outlives the process. */
  async end(teardownMs = 0): Promise<void> {
    if (teardownMs > 0) await this.ask("end", AbortSignal.timeout(teardownMs));
    if (this.#pid) killGroup(this.#pid);
    (await this.#connected)?.socket.destroy();
    this.#server.close();
    this.folder.remove();
  }
}
