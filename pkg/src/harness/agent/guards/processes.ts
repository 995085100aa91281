// Guards the starting of programs and workers, which must be Node.js with these guards, and the sending of signals.
import { ChildProcess } from "node:child_process";
import fs from "node:fs";
import { basename, delimiter, resolve } from "node:path";
import threads from "node:worker_threads";
import { nativeBinding, withRealFs } from "../../../record/node/real-fs.ts";
import { requireOption } from "../../../record/node/variables.ts";
import { intercept } from "../../../record/runtime/intercept.ts";
import { SETTINGS_VARIABLE, STARTED_BY_TEST_VARIABLE } from "../../protocol.ts";
import { absolutePath } from "../paths.ts";
import { callers } from "./callers.ts";
import type { Guard } from "./guard.ts";

/** What Node.js makes of the arguments of `spawn`, `exec`, `fork` and their synchronous forms. */
interface Spawn {
  file: string;
  args: string[];
  envPairs: string[];
  cwd?: unknown;
  detached?: boolean;
}

const NODE = /^node(js|\.exe)?$/;
const SHELL = /^(ba|da|z)?sh$/;
/** One program with plain or quoted words: no variable, pipe, redirection or second command. */
const SIMPLE_COMMAND = /^ *("[^"$`\\]*"|'[^']*'|[\w@+./-]+)( ([\w@%+=:,./* -]|"[^"$`\\]*"|'[^']*')*)?$/;
/** With these, Node.js itself starts a shell or writes files. */
const UNGUARDED_FLAG =
  /(^|\s)--(run|build-s\w+|experimental-sea-config|(cpu|heap)-prof|prof|redirect-warnings|localstorage-file)(=|\s|$)/;

// Taken before any test can replace them.
const { existsSync, readFileSync, statSync } = fs;

/** Whether a program is Node.js, or a script that the system gives to it. */
function isNode(program: string, { envPairs, cwd }: Spawn): boolean {
  if (program === process.execPath || NODE.test(basename(program))) return true;
  const folders =
    envPairs
      .find((pair) => /^path=/i.test(pair))
      ?.slice("PATH=".length)
      .split(delimiter) ?? [];
  const paths = (program.includes("/") ? [""] : folders).map((folder) =>
    resolve(absolutePath(cwd) ?? "", folder, program),
  );
  return withRealFs(() => {
    const script = paths.find((path) => existsSync(path) && statSync(path).isFile());
    const isShort = !!script && statSync(script).size < 2 ** 20;
    return isShort && /^#! ?(\S*\/env +|\S*\/)node\r?\n/.test(readFileSync(script, "latin1"));
  });
}

function programOf({ file, args }: Spawn): string {
  const command = SHELL.test(basename(file)) && args[1] === "-c" && args.length === 3 ? args[2] : undefined;
  return SIMPLE_COMMAND.exec(command ?? "")?.[1]?.replace(/^["']|["']$/g, "") ?? file;
}

export function guardProcesses(guard: Guard): void {
  const { session } = guard;
  const { root } = session.settings;
  const preload = requireOption(__filename);
  const settings = process.env[SETTINGS_VARIABLE];
  const children = new Set<number | undefined>([process.pid]);

  /** The guards go with every start, whatever environment it is given. */
  const withGuards = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv => {
    const { isOwnCode, isTool } = callers(root, session.isTesting);
    const options = env.NODE_OPTIONS ?? "";
    return {
      ...env,
      NODE_OPTIONS: options.includes(preload) ? options : `${preload} ${options}`.trim(),
      NODE_V8_COVERAGE: undefined,
      [SETTINGS_VARIABLE]: settings,
      [STARTED_BY_TEST_VARIABLE]: !isTool && (isOwnCode || session.isTesting) ? "1" : undefined,
    };
  };
  const defined = (env: NodeJS.ProcessEnv): [string, string | undefined][] =>
    Object.entries(env).filter(([, value]) => value !== undefined);

  const checked = (spawn: Spawn): Spawn => {
    const program = programOf(spawn);
    const isGuarded = isNode(program, spawn) && !UNGUARDED_FLAG.test(spawn.args.join(" "));
    const isNamed = (allowed: string): boolean =>
      [program, basename(program), resolve(program)].includes(allowed);
    if (!isGuarded && !guard.allows(isNamed) && !callers(root, session.isTesting).isTool)
      guard.refuse("start", basename(program));
    const env = Object.fromEntries(
      spawn.envPairs.map((pair) => pair.split(/=(.*)/s, 2)),
    ) as NodeJS.ProcessEnv;
    return { ...spawn, envPairs: defined(withGuards(env)).map((pair) => pair.join("=")) };
  };

  // Every way to start a program ends in one of these two.
  type Starter = { pid?: number; spawn(options: Spawn): unknown };
  intercept(ChildProcess.prototype as unknown as Starter, "spawn", (proceed, [spawn], child) => {
    const result = proceed(checked({ ...spawn, envPairs: spawn.envPairs ?? [] }));
    children.add(child.pid);
    // A detached process has left the group that is killed at the end.
    if (spawn.detached && child.pid) session.notes.add({ type: "process", pid: child.pid });
    return result;
  });
  const synchronous = nativeBinding("spawn_sync") as Partial<Starter>;
  if (!synchronous.spawn) throw new Error("faultlens can't guard spawnSync in this release of Node.js.");
  intercept(synchronous as Starter, "spawn", (proceed, [spawn]) => proceed(checked(spawn)));
  if ("execve" in process)
    intercept(process as { execve(file: string): void }, "execve", (_, [file]) =>
      guard.refuse("start", basename(file)),
    );

  threads.Worker = new Proxy(threads.Worker, {
    construct(target, [file, options = {}]: [unknown, threads.WorkerOptions?], newTarget) {
      const env = Object.fromEntries(
        defined(withGuards(typeof options.env === "object" ? options.env : process.env)),
      );
      if (options.env !== threads.SHARE_ENV && (options.env ?? options.execArgv))
        return Reflect.construct(target, [file, { ...options, env }], newTarget) as object;
      // Any other worker has the preloads and the environment of its parent. Giving it one would cost it the flags.
      const wasStartedByTest = process.env[STARTED_BY_TEST_VARIABLE];
      Object.assign(process.env, env);
      const worker = Reflect.construct(target, [file, options], newTarget) as object;
      if (!wasStartedByTest && options.env !== threads.SHARE_ENV)
        Reflect.deleteProperty(process.env, STARTED_BY_TEST_VARIABLE);
      return worker;
    },
  });

  intercept(process, "kill", (proceed, [pid, signal]) =>
    signal === 0 || children.has(Math.abs(pid)) ? proceed() : guard.refuse("signal", `process ${pid}`),
  );
}
