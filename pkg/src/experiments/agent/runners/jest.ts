// Jest: its test runner is kept in one process and given one file at a time, whose tests then wait at a gate.
import fs from "node:fs";
import { basename, join } from "node:path";
import { intercept } from "../../../record/runtime/intercept.ts";
import type { Session } from "../session.ts";
import { type CircusEvent, type CircusState, GatedFile } from "./jest-gate.ts";
import type { Driver, LiveRunner } from "./live-runner.ts";
import { whenLoaded } from "./when-loaded.ts";

interface TestFile {
  path: string;
  context: { config: { cacheDirectory: string } };
}

interface TestRunner {
  _globalConfig: object;
  on(event: string, listener: unknown): unknown;
  runTests(files: TestFile[], watcher: unknown, ...rest: unknown[]): Promise<void>;
}

interface Environment {
  global: object;
  handleTestEvent?(event: CircusEvent, state: CircusState): unknown;
}

interface Transformer {
  _getFileCachePath(file: string): string;
  _getFileCachePathAsync(file: string): Promise<string>;
}

type RuntimeClass = new (
  config: unknown,
  environment: Environment,
  resolver: unknown,
  transformer: Transformer,
) => object;

const JEST_RUNNER = /\/jest-runner\/build\/index\.js$/;
const QUIET = {
  collectCoverage: false,
  updateSnapshot: "none",
  randomize: false,
  silent: true,
  verbose: false,
};

/** Jest's cache is read, so that little is compiled again, but what is compiled here never gets into it. */
function keepCacheClean(transformer: Transformer, { paths }: Session): void {
  const choose = (path: string): string => (fs.existsSync(path) ? path : join(paths.temp, basename(path)));
  intercept(transformer, "_getFileCachePath", (proceed) => choose(proceed()));
  intercept(transformer, "_getFileCachePathAsync", async (proceed) => choose(await proceed()));
}

/** Switches do not pass ts-jest's type checks. A repair has to, when it is confirmed. */
function skipTypeChecks(session: Session): void {
  type ConfigSet = { prototype: { shouldReportDiagnostics(): boolean } };
  whenLoaded<{ ConfigSet: ConfigSet }>(/\/ts-jest\/dist\/.*config-set\.js$/, ({ ConfigSet }) =>
    intercept(
      ConfigSet.prototype,
      "shouldReportDiagnostics",
      (proceed) => session.round.checkTypes && proceed(),
    ),
  );
}

export const jest: LiveRunner = {
  name: "Jest",
  reloads: true,
  recognise: (found) => whenLoaded(JEST_RUNNER, found),

  takeOver(session, serve) {
    /** With several projects, each has a runner of its own. */
    const starters = new Map<string, () => Promise<void>>();
    let loaded: GatedFile | undefined;
    const driver: Driver = {
      async load({ file }) {
        const start = starters.get(file);
        if (!start) throw new Error(`Jest does not run ${file}.`);
        loaded = new GatedFile();
        await loaded.open(start);
      },
      unload: async () => loaded?.close(),
      run: async (choice, deadline) => (await loaded?.run(choice, deadline)) ?? [],
    };

    skipTypeChecks(session);
    whenLoaded<{ default: RuntimeClass }>(/\/jest-runtime\/build\/index\.js$/, (module) => {
      module.default = new Proxy(module.default, {
        construct(target, values: ConstructorParameters<RuntimeClass>, newTarget) {
          const [, environment, , transformer] = values;
          const file = loaded;
          keepCacheClean(transformer, session);
          intercept(environment, "handleTestEvent", async (proceed, [event, state]) => {
            await proceed();
            await file?.handle(event, state, environment.global);
          });
          return Reflect.construct(target, values, newTarget) as object;
        },
      });
    });

    whenLoaded<{ default: { prototype: TestRunner } }>(JEST_RUNNER, ({ default: { prototype } }) => {
      // Reporters are told nothing.
      intercept(prototype, "on", () => () => undefined);
      intercept(prototype, "runTests", async (proceed, [files, watcher, ...rest], runner) => {
        runner._globalConfig = { ...runner._globalConfig, ...QUIET };
        // Jest 27 takes callbacks before the options.
        const callbacks = rest.slice(0, -1).map(() => async () => undefined);
        for (const file of files)
          starters.set(file.path, () => proceed([file], watcher, ...callbacks, { serial: true }));
        const wanted = files.find(({ path }) => path === session.round.file);
        if (!wanted) return;
        session.caches.push(wanted.context.config.cacheDirectory);
        // Only now, since Jest keeps its cache in the temporary folder.
        session.usePrivateTemp();
        await serve(driver);
      });
    });
  },
};
