// Vitest: one worker is stopped before it loads its file, and then calls Vitest's own `startTests` for each round.
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { normalize, sep } from "node:path";
import { isVitestCommand, narrowVitestFiles, whenVitestRunnerIsMade } from "../../../runners/vitest/parts.ts";
import { intercept } from "../../../record/runtime/intercept.ts";
import type { Outcome } from "../../protocol.ts";
import type { Session } from "../session.ts";
import type { Deadline } from "../deadline.ts";
import { type Choice, type Driver, type LiveRunner, messageOf } from "./live-runner.ts";

/** A test, a suite or a file. */
interface Task {
  name: string;
  mode: string;
  tasks?: Task[];
  result?: { state: string; errors?: unknown[] };
}

interface ModuleRunner {
  mocker?: { reset(): void };
}

interface Runner {
  config: { bail?: number; snapshotOptions?: object };
  workerState: { filepath?: string; rpc: Record<string, (...values: unknown[]) => unknown> };
  __vitest_executor?: ModuleRunner;
  moduleRunner?: ModuleRunner;
  importFile(file: string, purpose: string): Promise<unknown>;
  onBeforeCollect?(files: string[]): unknown;
  onCollected?(files: Task[]): unknown;
  runTask?(test: Task): unknown;
}

interface RunnerPackage {
  startTests(files: string[], runner: Runner): Promise<unknown>;
  getFn(test: Task): () => unknown;
}

/** Holds the path of Vitest's command, from which the worker finds Vitest's packages. */
const COMMAND_VARIABLE = "FAULTLENS_VITEST";
const REPORTS =
  /^(on(TaskUpdate|Collected|Queued|UserConsoleLog|AfterSuiteRun|UnhandledError)|snapshotSaved)$/;

/** A task as it was collected. Hooks belong to the very objects, so rounds alter those and not copies. */
interface Collected {
  task: Task;
  title: string;
  mode: string;
  children?: Collected[];
}

function collected(task: Task, title = ""): Collected {
  const children = task.tasks?.map((child) =>
    collected(child, title ? `${title} ${child.name}` : child.name),
  );
  return { task, title, mode: task.mode, children };
}

/** Leaves only the chosen tests in the task. Returns the tasks that are left. */
function prune(node: Collected, choice: Choice): Collected[] {
  const { task, title, mode, children } = node;
  const kept = (children ?? []).map((child) => prune(child, choice)).filter((left) => left.length > 0);
  if (children ? kept.length === 0 : !choice.has(title)) return [];
  Object.assign(task, { mode, result: undefined }, children && { tasks: kept.map(([child]) => child?.task) });
  return [node, ...kept.flat()];
}

function outcomeOf({ task: { result }, title, children }: Collected): Outcome[] {
  if (result?.errors?.length && result.state === "fail")
    return [{ name: title, error: messageOf(result.errors[0]) }];
  return result?.state === "pass" && !children ? [{ name: title }] : [];
}

/** Vite compiles a module once for each id, so an edited text gets an id of its own. Reporters are told nothing. */
function interceptMessages({ workerState }: Runner, session: Session): void {
  const withVersion = (id: string): string => {
    const path = normalize(id.replace(/^\/@fs\//, "/").replace(/\?.*/, ""));
    const { overlay } = session.round;
    const text = overlay[path] ?? overlay[session.settings.root + path];
    return text ? `${id}${id.includes("?") ? "&" : "?"}faultlens=${text}` : id;
  };
  workerState.rpc = new Proxy(workerState.rpc, {
    get(rpc, name: string) {
      if (name === "fetch") return (id: string, ...rest: unknown[]) => rpc.fetch?.(withVersion(id), ...rest);
      return REPORTS.test(String(name)) ? async () => undefined : rpc[name];
    },
  });
}

async function driverOf(runner: Runner, session: Session): Promise<Driver> {
  const require = createRequire(process.env[COMMAND_VARIABLE] ?? "");
  // Through the runner, so that they come from the realm that the tests are in.
  const { startTests, getFn } = (await runner.importFile(
    require.resolve("@vitest/runner"),
    "collect",
  )) as RunnerPackage;
  const index = require.resolve("vitest/package.json").replace(/package\.json$/, "dist/index.js");
  const { vi } = (await runner.importFile(index, "collect")) as { vi: Record<string, () => void> };

  interceptMessages(runner, session);
  runner.config.bail = 0;
  Object.assign(runner.config.snapshotOptions ?? {}, { updateSnapshot: "none" });
  let file: Collected | undefined;
  let toRun: Task[] = [];
  let deadline: Deadline | undefined;
  // Vitest runs whatever this list holds afterwards.
  intercept(runner, "onCollected", (_, [files]) => {
    if (files[0]) file = collected(files[0]);
    files.splice(0, files.length, ...toRun);
  });
  const { runTask = (test: Task): unknown => getFn(test)() } = runner;
  runner.runTask = async (test) => {
    if (deadline?.isPast) throw new Error("skipped");
    deadline?.nextTest();
    await deadline?.race(Promise.resolve(runTask.call(runner, test)));
  };

  return {
    async load({ file: path }) {
      for (const reset of ["useRealTimers", "restoreAllMocks", "resetConfig", "resetModules"]) vi[reset]?.();
      (runner.moduleRunner ?? runner.__vitest_executor)?.mocker?.reset();
      for (const id of Object.keys(require.cache)) {
        if (id.startsWith(session.settings.root) && !id.includes(`${sep}node_modules${sep}`))
          Reflect.deleteProperty(require.cache, id);
      }
      const id = path.replaceAll(sep, "/");
      [file, toRun, runner.workerState.filepath] = [undefined, [], id];
      await startTests([id], runner);
      const [error] = (file as Collected | undefined)?.task.result?.errors ?? [];
      if (error) throw error;
    },
    async run(choice, roundDeadline) {
      const left = file ? prune(file, choice) : [];
      [toRun, deadline] = [left.slice(0, 1).map(({ task }) => task), roundDeadline];
      await startTests([], runner);
      return left.flatMap(outcomeOf);
    },
  };
}

export const vitest: LiveRunner = {
  name: "Vitest",
  reloads: true,
  recognise: (found) => isVitestCommand() && found(),

  takeOver(session, serve) {
    if (!process.env[COMMAND_VARIABLE]) {
      process.env[COMMAND_VARIABLE] = realpathSync(process.argv[1] ?? "");
      session.usePrivateTemp();
      return narrowVitestFiles((files, pathOf) =>
        files.filter((file) => normalize(pathOf(file)) === session.round.file).slice(0, 1),
      );
    }
    let isServing = false;
    whenVitestRunnerIsMade<Runner>((runner) =>
      intercept(runner, "onBeforeCollect", async (proceed) => {
        if (isServing) return proceed();
        isServing = true;
        await serve(await driverOf(runner, session));
        // Vitest goes on to the file that it was about to load, which has nothing more to run.
        runner.importFile = async () => undefined;
      }),
    );
  },
};
