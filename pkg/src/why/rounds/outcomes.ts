/** What a round found, against the run before it. */
import type { TestInfo } from "../../api/index.ts";

export interface TestName {
  name: string;
  file: string | null;
}

export interface Round {
  /** How many tests ran, and how many results were carried over. */
  ran: number;
  carried: number;
  /** Why every test ran, if that was needed. */
  reason?: string;
  nowPassing: TestName[];
  newlyFailing: TestName[];
}

/** A parent that only fails with its subtest is left out: it runs with that one, and would bring all its others. */
export const failing = (tests: TestInfo[]): TestInfo[] =>
  tests.filter(({ outcome, role }) => outcome === "failed" && role !== "secondary");
export const keyOf = ({ file, name }: TestName): string => `${file}\n${name}`;
export const notSkipped = (tests: TestInfo[]): TestInfo[] =>
  tests.filter(({ outcome }) => outcome !== "skipped");

export function without(tests: TestInfo[], others: TestInfo[]): TestInfo[] {
  const keys = new Set(others.map(keyOf));
  return tests.filter((test) => !keys.has(keyOf(test)));
}

export function compare(before: TestInfo[], after: TestInfo[], ran: number): Round {
  const named = (tests: TestInfo[]): TestName[] => tests.map(({ name, file }) => ({ name, file }));
  const passing = after.filter(({ outcome }) => outcome === "passed");
  const passingKeys = new Set(passing.map(keyOf));
  return {
    ran,
    carried: notSkipped(after).length - ran,
    nowPassing: named(
      without(failing(before), failing(after)).filter((test) => passingKeys.has(keyOf(test))),
    ),
    newlyFailing: named(without(failing(after), failing(before))),
  };
}
