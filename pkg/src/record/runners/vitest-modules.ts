// Vitest wraps each module that Vite has compiled in a function, and evaluates that with `node:vm`.
import fs from "node:fs";
import { SourceMap, type SourceMapping } from "node:module";
import { isAbsolute, normalize } from "node:path";
import vm from "node:vm";
import { type Instrumenter, mapInComment } from "../hooks/instrumenter.ts";
import { intercept } from "../runtime/intercept.ts";
import { withRealFs } from "../runtime/real-fs.ts";

const WRAPPER = /^('use strict';\s*async \([^)]*\)=>\{\{)([^]*)(\n\}\})$/;

export class ViteModules {
  /** How to get the source map of each module as it runs. */
  readonly #maps = new Map<string, () => string | undefined>();

  constructor(private readonly instrumenter: Instrumenter) {}

  hookEvaluation(): void {
    intercept(vm, "runInThisContext", (proceed, [code, options]) =>
      proceed(this.#instrument(code, options), options),
    );
    intercept(vm, "runInContext", (proceed, [code, context, options]) => {
      return proceed(this.#instrument(code, options), context, options);
    });
    vm.Script = new Proxy(vm.Script, {
      construct: (target, [code, options]: [string, vm.ScriptOptions?], newTarget) => {
        const changed = this.#instrument(code, options);
        const fresh = changed === code ? options : { ...options, cachedData: undefined };
        return Reflect.construct(target, [changed, fresh], newTarget) as object;
      },
    });
  }

  /** Vitest maps stack traces only in its main process, so those in a worker still refer to compiled code. */
  originalStack(stack: string): string {
    return stack.replace(
      /(?<=^\s+at (?:.*? \()?)((?:\/|\w:).*):(\d+):(\d+)/gm,
      (frame, id: string, line, column) => {
        const json = this.#maps.get(id)?.();
        if (!json) return frame;
        const entry: Partial<SourceMapping> = new SourceMap(JSON.parse(json)).findEntry(line - 1, column - 1);
        const { originalLine, originalColumn = 0 } = entry;
        return originalLine === undefined ? frame : `${id}:${originalLine + 1}:${originalColumn + 1}`;
      },
    );
  }

  #instrument(wrapped: string, options: string | vm.BaseOptions | undefined): string {
    const id = typeof options === "object" ? options.filename : undefined;
    const [, head, code, tail] = (id && isAbsolute(id) && WRAPPER.exec(wrapped)) || [];
    if (!id || code === undefined) return wrapped;
    const file = normalize(id.replace(/\?.*/, ""));
    // Other queries, such as ?raw, make something else of the file.
    const isScript =
      /\.([cm]?[jt]sx?|vue|svelte)$/.test(file) && !/[?&](raw|url|worker|type=style)\b/.test(id);
    const output = isScript ? this.instrumenter.instrument(code, file) : undefined;
    this.#maps.set(id, () =>
      withRealFs(() => (output ? fs.readFileSync(output.mapFile, "utf8") : mapInComment(code, file)?.json)),
    );
    return output ? `${head}${output.code}${tail}` : wrapped;
  }
}
