/** The options of a ranking, as a run can take them and as a run file keeps them. */
import type { Level, RankOptions } from "../../../pkg/generated/engine.js";
import type { Cause } from "../engine/cause.ts";
import type { Session } from "./session.ts";

export const LEVELS: Level[] = ["function", "statement", "file"];

/** Drops a level or weights that a run has no data for, since its controls could not undo them. */
export function suited(options: RankOptions, session: Session): RankOptions {
  const level = [options.level ?? "function", ...LEVELS].find((level) => session.hasLevel(level));
  const hasWeights = session.contents.summary.hasStacks && level !== "statement";
  return { ...options, level, weights: hasWeights ? options.weights : undefined };
}

const VALUES = {
  level: LEVELS,
  weights: ["calls", "stacks"],
  tieBreak: ["none", "calls"],
  dstarAtZero: ["infinity", "zero", "numerator"],
} as const;

export function viewToSave(options: RankOptions): Record<string, string> {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => typeof value === "string"));
}

/** A saved view is whole: what it leaves out was at its default. Values from a later release are passed over. */
export function savedOptions(view: Record<string, string | undefined>): RankOptions | undefined {
  if (Object.keys(view).every((name) => name === "cause")) return undefined;
  const known = Object.entries(VALUES).map(([name, values]) => [
    name,
    values.find((one) => one === view[name]),
  ]);
  return { technique: view.technique, ...Object.fromEntries(known) };
}

/** As an attribute or a saved view writes it: `all`, or a number from 1. */
export function causeIn(text: string | null | undefined): Exclude<Cause, unknown[]> | undefined {
  return text === "all" ? text : /^[1-9]\d*$/.test(text ?? "") ? Number(text) : undefined;
}
