// Code that is run through `node:vm`, as tests of plain browser scripts do.
import { resolve } from "node:path";
import vm from "node:vm";
import { scriptPath } from "../node/call-sites.ts";
import { intercept } from "../runtime/intercept.ts";
import type { Instrumenter } from "./instrumenter.ts";
import type { SourceReads } from "./source-reads.ts";

type Options = string | { filename?: string } | undefined;

export interface ScriptRewriter {
  /** Returns the code itself to leave it alone. */
  rewrite(code: string, name: string | undefined): string;
  /** Called before rewritten code runs in another context. */
  prepare(context: vm.Context): void;
}

export function interceptScripts({ rewrite, prepare }: ScriptRewriter): void {
  const rewritten = (code: string, options: Options): string =>
    typeof code === "string"
      ? rewrite(code, typeof options === "string" ? options : options?.filename)
      : code;

  intercept(vm, "runInThisContext", (proceed, [code, options]) => proceed(rewritten(code, options), options));
  intercept(vm, "compileFunction", (proceed, [code, parameters, options]) => {
    const changed = rewritten(code, options);
    if (changed !== code && options?.parsingContext) prepare(options.parsingContext);
    return proceed(changed, parameters, changed === code ? options : { ...options, cachedData: undefined });
  });
  const scripts = new WeakSet<object>();
  for (const name of ["runInContext", "runInNewContext"] as const) {
    intercept(vm, name, (proceed, [code, context = {}, options]) => {
      const changed = rewritten(code, options);
      if (changed === code) return proceed();
      prepare(context as vm.Context);
      return proceed(changed, context, options);
    });
    intercept(vm.Script.prototype, name, (proceed, [context = {}, options], script) => {
      if (!scripts.has(script)) return proceed();
      prepare(context as vm.Context);
      return proceed(context, options);
    });
  }
  vm.Script = new Proxy(vm.Script, {
    construct(target, [code, options]: [string, Options], newTarget) {
      const changed = rewritten(code, options);
      const fresh =
        changed !== code && typeof options === "object" ? { ...options, cachedData: undefined } : options;
      const script = Reflect.construct(target, [changed, fresh], newTarget) as object;
      if (changed !== code) scripts.add(script);
      return script;
    },
  });
}

export function hookVm(
  instrumenter: Instrumenter,
  reads: SourceReads,
  exposeTo: (realm: object) => void,
): void {
  interceptScripts({
    rewrite(code, name) {
      // A query means that Vite has made something else of the file.
      if (name?.includes("?")) return code;
      const path = name && scriptPath(name);
      if (path) return instrumenter.instrumentForNode(code, path);
      // With no full path, the code is known by its text, as a file that the test has read.
      const [read = name && resolve(name)] = reads.within(code);
      return read ? instrumenter.instrumentForNode(code, read) : code;
    },
    prepare: exposeTo,
  });
}
