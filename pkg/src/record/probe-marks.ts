// Comments around everything that instrumentation inserts, so that it can be taken out again.

/** The global through which instrumented code reaches the recorder. */
export const RUNTIME_GLOBAL = "__faultlens__";

/** The space keeps the comment from joining a slash before it. */
export const PROBE_START = " /*@<*/";
export const PROBE_END = "/*@>*/";

export const LINE_END = /\r\n|[\n\r\u2028\u2029]/;

/** The text may end in the middle of a probe, as an arrow function's does. */
export function withoutProbes(text: string): string {
  const [head = "", ...probed] = text.split(PROBE_START);
  return head + probed.map((part) => part.split(PROBE_END)[1] ?? "").join("");
}

/** Where a position in instrumented code was before. Both count from 1, as in stack traces. */
export function columnWithoutProbes(code: string, line: number, column: number): number {
  return withoutProbes(code.split(LINE_END)[line - 1]?.slice(0, column - 1) ?? "").length + 1;
}
