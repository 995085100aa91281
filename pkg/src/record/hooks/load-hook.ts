// What the in-thread and off-thread module hooks have in common.
import type { LoadFnOutput } from "node:module";
import { fileURLToPath } from "node:url";
import type { Instrumenter } from "./instrumenter.ts";

export function instrumentLoaded(
  instrumenter: Instrumenter,
  url: string,
  loaded: LoadFnOutput,
): LoadFnOutput {
  const { format, source } = loaded;
  if (!url.startsWith("file:") || !source || !/^(module|commonjs)/.test(format ?? "")) return loaded;
  const file = fileURLToPath(url);
  if (!instrumenter.wants(file)) return loaded;
  const code = typeof source === "string" ? source : new TextDecoder().decode(source);
  // Untouched CommonJS has yet to pass through `require` hooks, and is instrumented after them.
  if (format?.startsWith("commonjs") && instrumenter.isUnchanged(code, file)) return loaded;
  return { ...loaded, source: instrumenter.instrumentForNode(code, file) };
}
