// Vitest wraps each module that Vite has compiled in a function, and evaluates that with `node:vm`.
import fs from "node:fs";
import vm from "node:vm";
import type { Instrumenter } from "../../record/hooks/instrumenter.ts";
import { interceptScripts } from "../../record/hooks/vm.ts";
import { hideRecorderFrames, scriptPath } from "../../record/node/call-sites.ts";
import { withRealFs } from "../../record/node/real-fs.ts";
import { columnWithoutProbes } from "../../record/probe-marks.ts";
import { intercept } from "../../record/runtime/intercept.ts";
import { MODULE_WRAPPER, type VitestRealm } from "./internals.ts";

const MAP_COMMENT = "//# sourceMappingURL=data:application/json;base64,";

/** Some queries, such as ?raw, make something else of a file. */
export const isOtherThanScript = (id: string): boolean =>
  /[?&](raw|url|(shared)?worker|type=(style|classic)|mock=\w+)\b/.test(id);

export const hasInSourceTests = (file: string): boolean =>
  withRealFs(() => fs.readFileSync(file, "utf8")).includes("import.meta.vitest");

/** The instrumented code of each module, by the name that stack traces give it. */
const modules = new Map<string, string>();
const corrected = new WeakSet<object>();

function withColumnBeforeProbes(site: NodeJS.CallSite): NodeJS.CallSite {
  const code = modules.get(site.getFileName() ?? "");
  if (code === undefined) return site;
  const column = columnWithoutProbes(code, site.getLineNumber() ?? 1, site.getColumnNumber() ?? 1);
  return new Proxy(site, {
    get: (target, name) =>
      name === "getColumnNumber" ? () => column : Reflect.get(target, name)?.bind?.(target),
  });
}

/** Vitest maps stack traces with Vite's source maps, which know nothing of probes. */
function correctStackTraces(errors: ErrorConstructor): void {
  if (!errors.prepareStackTrace || corrected.has(errors.prepareStackTrace)) return;
  intercept(errors, "prepareStackTrace", (proceed, [error, sites]) =>
    proceed(error, sites.map(withColumnBeforeProbes)),
  );
  hideRecorderFrames(errors);
  corrected.add(errors.prepareStackTrace);
}

function sourceMapComment(id: string, realm: VitestRealm): string {
  const map = realm.__vitest_worker__?.evaluatedModules?.getModuleById(id)?.meta?.sourceMap;
  return map ? `\n${MAP_COMMENT}${Buffer.from(map).toString("base64")}` : "";
}

/** `currentRealm` gives the global object of the tests that are loading. */
export function hookViteModules(instrumenter: Instrumenter, currentRealm: () => VitestRealm): void {
  interceptScripts({
    rewrite(wrapped, id) {
      const file = id && scriptPath(id);
      if (!file || isOtherThanScript(id) || !instrumenter.wants(file)) return wrapped;
      const [, head, code, tail] = MODULE_WRAPPER.exec(wrapped) ?? [];
      const output = code && instrumenter.instrument(code + sourceMapComment(id, currentRealm()), file);
      if (!output) return wrapped;
      modules.set(id, output.code);
      correctStackTraces(Error);
      return `${head}${output.code}${tail}`;
    },
    prepare: (context) => vm.isContext(context) && correctStackTraces(vm.runInContext("Error", context)),
  });
}
