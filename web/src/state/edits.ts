/** The changes that a user can make to a selection. Each is named, for the undo button. */
import type { Level, Selection, TestId } from "../../../pkg/generated/engine.js";
import { counted } from "../ui/format.ts";
import type { Suspect } from "./snapshot.ts";

export interface Edit {
  label: string;
  apply(selection: Selection): Partial<Selection>;
}

function without<T>(list: readonly T[] = [], removed: readonly T[]): T[] {
  const gone = new Set(removed);
  return list.filter((item) => !gone.has(item));
}

function including<T>(list: readonly T[] = [], added: readonly T[]): T[] {
  return [...new Set([...list, ...added])];
}

export function setAside(tests: TestId[]): Edit {
  return {
    label: `Set aside ${counted(tests.length, "test")}`,
    apply: (now) => ({
      setAside: including(now.setAside, tests),
      restored: without(now.restored, tests),
    }),
  };
}

/** `failing` are those of the tests that failed: they have to join a focus to count. */
export function restore(tests: TestId[], failing: TestId[]): Edit {
  return {
    label: `Restore ${counted(tests.length, "test")}`,
    apply: (now) => ({
      setAside: without(now.setAside, tests),
      restored: including(now.restored, tests),
      focus: now.focus?.length ? including(now.focus, failing) : [],
    }),
  };
}

export function markAs(outcome: "passed" | "failed", tests: TestId[]): Edit {
  const marked = new Set(tests);
  return {
    label: `Mark ${counted(tests.length, "test")} as ${outcome}`,
    apply: (now) => ({
      ...restore(tests, outcome === "failed" ? tests : []).apply(now),
      outcomes: [
        ...(now.outcomes ?? []).filter(({ test }) => !marked.has(test)),
        ...tests.map((test) => ({ test, outcome })),
      ],
    }),
  };
}

export function focusOn(test: TestId): Edit {
  return {
    label: "Focus on one failure",
    apply: (now) => ({ ...restore([test], []).apply(now), focus: [test], group: null }),
  };
}

/** A group is only a number, and the groups are formed anew when the failures change. A focus names its tests. */
export function withGroupAsFocus(edit: Edit, members: TestId[]): Edit {
  return {
    label: edit.label,
    apply: (now) => {
      const named = now.group ? { group: null, focus: members } : {};
      return { ...named, ...edit.apply({ ...now, ...named }) };
    },
  };
}

export function chooseGroup(group: number | null): Edit {
  return {
    label: group ? `Rank failure group ${group}` : "Rank all failures",
    apply: () => ({ group, focus: [], failing: [] }),
  };
}

export function useBaseline(use: boolean): Edit {
  return {
    label: `${use ? "Set aside" : "Put back"} the tests that already failed`,
    apply: () => ({ ignoreBaseline: !use, group: null }),
  };
}

/** A statement is cleared with its function or, if it is in none, with its file. */
export function clearSuspect({ id, parent, name, file }: Suspect, level: Level): Edit {
  const cleared = { function: id, statement: parent, file: null }[level];
  if (cleared === null) return clearFile(file ?? "");
  return {
    label: `Mark ${name} as not the bug`,
    apply: (now) => ({ clearedFunctions: including(now.clearedFunctions, [cleared]) }),
  };
}

export function clearFile(path: string): Edit {
  return {
    label: `Mark ${path} as not the bug`,
    apply: (now) => ({ clearedFiles: including(now.clearedFiles, [path]) }),
  };
}

export function suspectAgain(functions: number[], files: string[]): Edit {
  return {
    label: "Suspect again",
    apply: (now) => ({
      clearedFunctions: without(now.clearedFunctions, functions),
      clearedFiles: without(now.clearedFiles, files),
    }),
  };
}

export const suspectAll: Edit = {
  label: "Suspect all code again",
  apply: () => ({ clearedFunctions: [], clearedFiles: [], exclude: [] }),
};

export function leaveOut(exclude: string[]): Edit {
  return { label: "Change the paths left out", apply: () => ({ exclude }) };
}

export const resetTests: Edit = {
  label: "Reset all tests",
  apply: () => ({
    setAside: [],
    restored: [],
    outcomes: [],
    focus: [],
    failing: [],
    excludeTests: [],
    group: null,
  }),
};
