// Tests replace `fs` functions, and mock-fs replaces the native binding beneath them.
import fs from "node:fs";

type Functions = Record<string, unknown>;

function nativeBinding(): Functions {
  const { noDeprecation } = process;
  try {
    if (!noDeprecation) process.noDeprecation = true;
    return (process as unknown as { binding(name: string): Functions }).binding("fs");
  } catch {
    return {};
  } finally {
    if (!noDeprecation) delete process.noDeprecation;
  }
}

const originals = [fs as unknown as Functions, nativeBinding()].flatMap((owner) =>
  Object.keys(owner)
    .filter((name) =>
      /^(open|close|read|write|rename|f?stat|lstat|realpath|exists|internalModule)/.test(name),
    )
    .map((name) => ({ owner, name, value: owner[name] })),
);

/** Does synchronous work with the real file system, whatever a test has put in its place. */
export function withRealFs<T>(work: () => T): T {
  const replaced = originals
    .filter(({ owner, name, value }) => owner[name] !== value)
    .map((original) => ({ ...original, mock: original.owner[original.name] }));
  for (const { owner, name, value } of replaced) Reflect.set(owner, name, value);
  try {
    return work();
  } finally {
    for (const { owner, name, mock } of replaced) Reflect.set(owner, name, mock);
  }
}
