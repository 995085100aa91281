/** What the run knows about each line of a file besides its score: the change, the arms, and the experiments. */
import type { Arm, ChangedLines, ElementKind, FileFacts, Trial } from "../../../../pkg/generated/engine.js";
import type { Stretch } from "../../ui/difference.ts";
import { counted } from "../../ui/format.ts";

export interface LineNotes {
  /** The hunk that added or altered the line, or that deleted lines just above it. */
  hunk?: ChangedLines;
  arms: Arm[];
  /** Those that did most for the failing tests first. */
  trials: Trial[];
}

export function notesByLine(
  { hunks, arms, trials }: FileFacts,
  path: string,
  lineCount: number,
): Map<number, LineNotes> {
  const byLine = new Map<number, LineNotes>();
  const notesOn = (first: number, last = first): LineNotes[] => {
    const start = Math.min(first, lineCount);
    return Array.from({ length: Math.min(Math.max(first, last), lineCount) - start + 1 }, (_, offset) => {
      const notes = byLine.get(start + offset) ?? { arms: [], trials: [] };
      byLine.set(start + offset, notes);
      return notes;
    });
  };
  for (const hunk of hunks)
    for (const notes of notesOn(hunk.line, hunk.line + hunk.added - 1)) notes.hunk = hunk;
  for (const arm of arms) notesOn(arm.line)[0]?.arms.push(arm);
  for (const trial of trials.filter(isOwn).sort((a, b) => merit(b) - merit(a))) {
    const lines = new Set(trial.places.filter(({ file }) => file === path).map(({ line }) => line));
    for (const line of lines) notesOn(line)[0]?.trials.push(trial);
  }
  return byLine;
}

/** That the tests pass with much of the change undone says little about any one of its lines. */
function isOwn({ kind, places, minimal }: Trial): boolean {
  return kind !== "undo-all" && (kind !== "undo" || places.length === 1 || minimal === true);
}

function merit(trial: Trial): number {
  return 2 * trial.passing.length - (trial.broken ? 1 : 0);
}

export function passesAll({ tests, passing, broken, unconfirmed }: Trial): boolean {
  return !unconfirmed && passing.length > 0 && passing.length === tests.length && !broken;
}

export function onlyFailingTook({ failing, passing }: Arm): boolean {
  return failing > 0 && passing === 0;
}

/** The part of its first line that an arm spans. */
export function stretchOf({ column, endColumn }: Arm): Stretch {
  return { from: column, to: endColumn ?? Infinity };
}

const ARMS: Partial<Record<ElementKind, string>> = {
  then: "the condition true",
  else: "the condition false",
  "no-else": "the condition false",
  case: "this case",
  "no-case": "no case matching",
  true: "the ? arm",
  false: "the : arm",
  operand: "the right side evaluated",
  "short-circuit": "the right side skipped",
  present: "a value before ?.",
  nullish: "null or undefined before ?.",
  default: "the default used",
  given: "the default not used",
};

/** Completes "Only failing tests had". */
export function armText({ kind }: Arm): string {
  return ARMS[kind] ?? "this arm";
}

export function trialsInBrief(trials: Trial[]): string {
  const passing = trials.filter(passesAll).length;
  const helping = trials.filter((trial) => trial.passing.length > 0).length;
  const outcome =
    passing > 0 ? `${passing} mended the tests` : helping > 0 ? `${helping} seemed to help` : "none helped";
  return `${counted(trials.length, "edit")} tried, ${outcome}`;
}

/** Such as "With >= here, both failing tests pass, and so do 2 others." */
export function trialText(trial: Trial): string {
  return `${trial.text}, ${resultOf(trial)}${trial.unconfirmed ? " (in a search only, unconfirmed)" : ""}.`;
}

function resultOf({ tests, passing, checked = 0, broken = 0 }: Trial): string {
  const [run, passed] = [tests.length, passing.length];
  if (passed === 0) return run === 1 ? "the test still fails" : "the tests still fail";
  const all =
    run === 1 ? "the failing test passes" : `${run === 2 ? "both" : `all ${run}`} failing tests pass`;
  const failing =
    passed === run ? all : `${passed} of ${run} failing tests ${passed === 1 ? "passes" : "pass"}`;
  if (broken > 0)
    return `${failing}, but ${counted(broken, "passing test")} ${broken === 1 ? "breaks" : "break"}`;
  return `${failing}${checked > 0 ? `, and so ${checked === 1 ? "does" : "do"} ${counted(checked, "other")}` : ""}`;
}
