// Tests replace `fs` functions, and mock-fs replaces the native binding beneath them.
import fs from "node:fs";

type Functions = Record<string, unknown>;

/** A native part of Node.js, or an empty object where that is not given out. */
export function nativeBinding(name: string): Functions {
  const { noDeprecation } = process;
  try {
    if (!noDeprecation) process.noDeprecation = true;
    return (process as unknown as { binding(name: string): Functions }).binding(name);
  } catch {
    return {};
  } finally {
    if (!noDeprecation) delete process.noDeprecation;
  }
}

const originals = [fs as unknown as Functions, nativeBinding("fs")].flatMap((owner) =>
  Object.keys(owner)
    .filter((name) =>
      /^(open|close|read|write|rename|f?stat|lstat|realpath|exists|internalModule)/.test(name),
    )
    .map((name) => ({ owner, name, value: owner[name] })),
);

function restoring(chosen: typeof originals): <T>(work: () => T) => T {
  return (work) => {
    const replaced = chosen
      .filter(({ owner, name, value }) => owner[name] !== value)
      .map((original) => ({ ...original, mock: original.owner[original.name] }));
    for (const { owner, name, value } of replaced) Reflect.set(owner, name, value);
    try {
      return work();
    } finally {
      for (const { owner, name, mock } of replaced) Reflect.set(owner, name, mock);
    }
  };
}

/** Does synchronous work with the real file system, whatever a test has put in its place. */
export const withRealFs = restoring(originals);

/** The same, and quicker, for work that only writes to a file that is open. */
export const withRealWrites = restoring(
  originals.filter(({ name }) => /^write((File)?Sync|Buffer|String|FileUtf8)$/.test(name)),
);
