/** The viewer's state as its attributes say it. */
import type { Failure } from "./engine/failure.ts";
import type { Place } from "./state/cursor.ts";
import { LEVELS } from "./state/options.ts";
import type { Store } from "./state/store.ts";
import { location } from "./ui/format.ts";
import { VIEWS } from "./views/registry.ts";

export const DEFAULTS = {
  src: null,
  view: "ranking",
  technique: "combined",
  level: "function",
  theme: "auto",
  line: null,
} as const;

export type Attribute = keyof typeof DEFAULTS;

const ALLOWED: Partial<Record<Attribute, string[]>> = {
  view: [...VIEWS.map(({ id }) => id), "study"],
  level: LEVELS,
  theme: ["auto", "light", "dark"],
};

export function attributesOf({ state, current, selected }: Store): Record<Attribute, string | null> {
  const { view, theme, options, place, picked } = state;
  const spot = place ?? (picked === undefined ? undefined : selected);
  return {
    src: current.url ?? null,
    view,
    technique: options.technique ?? DEFAULTS.technique,
    level: options.level ?? DEFAULTS.level,
    theme,
    line: spot?.file && spot.line ? location(spot) : null,
  };
}

export function placeIn(text: string | null): Place | undefined {
  const [, file, line] = /^(.+):(\d+)$/.exec(text ?? "") ?? [];
  return file ? { file, line: Number(line) } : undefined;
}

/** A technique is not judged here: only the engine knows them, and it answers once there is a run. */
export function invalidAttribute(name: Attribute, value: string | null): Failure | undefined {
  const allowed = ALLOWED[name];
  const isValid = name === "line" ? placeIn(value) : (allowed?.includes(value ?? "") ?? true);
  if (value === null || isValid) return undefined;
  const wanted = allowed ? `one of ${allowed.join(", ")}` : "a path and a number, such as src/cart.js:12";
  return { code: "invalid-argument", message: `"${value}" is not a ${name}. Give ${wanted}.` };
}
