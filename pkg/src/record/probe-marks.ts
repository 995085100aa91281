// Comments around everything that instrumentation inserts, so that it can be taken out again.

export const PROBE_START = "/*@<*/";
export const PROBE_END = "/*@>*/";

/** The text may end in the middle of a probe, as an arrow function's does. */
export function withoutProbes(text: string): string {
  const [head = "", ...probed] = text.split(PROBE_START);
  return head + probed.map((part) => part.split(PROBE_END)[1] ?? "").join("");
}
