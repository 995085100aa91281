/** The variables of the last green run, kept in the user's cache: those that the code reads, and that are no secret. */
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Variable } from "../../../generated/engine.js";
import { cacheHome } from "../../record/launch/cache.ts";

/** Null stands for a variable that was not set. */
export type GreenVariables = Record<string, string | null>;

/** Node.js reads these itself, whenever the code formats a date or a number. */
const READ_BY_NODE = ["TZ", "LANG", "LC_ALL"];

const pathFor = (root: string): string =>
  join(cacheHome(), "green", `${createHash("sha1").update(root).digest("hex")}.json`);

export function rememberGreenVariables(root: string, variables: Variable[]): void {
  // One that is set and has no value here is a secret.
  const known = variables
    .filter(({ value, setAt, isInherited }) => typeof value === "string" || !(setAt ?? isInherited))
    .map(({ name, value }) => [name, value ?? null]);
  const ofNode = READ_BY_NODE.map((name) => [name, process.env[name] ?? null]);
  try {
    mkdirSync(dirname(pathFor(root)), { recursive: true, mode: 0o700 });
    writeFileSync(pathFor(root), JSON.stringify(Object.fromEntries([...known, ...ofNode])));
  } catch {
    // With no cache to write to, variables are only ever taken away.
  }
}

function stored(root: string): GreenVariables {
  try {
    return JSON.parse(readFileSync(pathFor(root), "utf8")) as GreenVariables;
  } catch {
    // With no green run to go by, a time zone that the shell sets is still worth taking away.
    return { TZ: null };
  }
}

/** Of those that Node.js reads, only the ones that have another value in this shell. */
export function recallGreenVariables(root: string): GreenVariables {
  const isWorthTrying = ([name, value]: [string, string | null]): boolean =>
    !READ_BY_NODE.includes(name) || value !== (process.env[name] ?? null);
  return Object.fromEntries(Object.entries(stored(root)).filter(isWorthTrying));
}
