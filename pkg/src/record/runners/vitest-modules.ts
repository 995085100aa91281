// Vitest wraps each module that Vite has compiled in a function, and evaluates that with `node:vm`.
import { isAbsolute, normalize } from "node:path";
import vm from "node:vm";
import type { Instrumenter } from "../hooks/instrumenter.ts";
import { columnWithoutProbes } from "../probe-marks.ts";
import { intercept } from "../runtime/intercept.ts";

const WRAPPER = /^('use strict';\s*async \([^)]*\)=>\{\{)([^]*)(\n\}\})$/;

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
  corrected.add(errors.prepareStackTrace);
}

export function hookViteModules(instrumenter: Instrumenter): void {
  const instrument = (wrapped: string, options: string | vm.BaseOptions | undefined): string => {
    const id = typeof options === "object" ? options.filename : undefined;
    if (!id || !isAbsolute(id)) return wrapped;
    const file = normalize(id.replace(/\?.*/, ""));
    // Other queries, such as ?raw, make something else of the file.
    const isScript = !/[?&](raw|url|worker|type=style)\b/.test(id) && instrumenter.wants(file);
    const [, head, code, tail] = (isScript && WRAPPER.exec(wrapped)) || [];
    const output = code && instrumenter.instrument(code, file);
    if (!output) return wrapped;
    modules.set(id, output.code);
    correctStackTraces(Error);
    return `${head}${output.code}${tail}`;
  };

  intercept(vm, "runInThisContext", (proceed, [code, options]) =>
    proceed(instrument(code, options), options),
  );
  intercept(vm, "runInContext", (proceed, [code, context, options]) => {
    const changed = instrument(code, options);
    if (changed !== code) correctStackTraces(proceed("Error", context) as ErrorConstructor);
    return proceed(changed, context, options);
  });
  vm.Script = new Proxy(vm.Script, {
    construct(target, [code, options]: [string, vm.ScriptOptions?], newTarget) {
      const changed = instrument(code, options);
      const fresh = changed === code ? options : { ...options, cachedData: undefined };
      return Reflect.construct(target, [changed, fresh], newTarget) as object;
    },
  });
}
