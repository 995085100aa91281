// Finds the failures that only follow from others, and so are no evidence of their own.
import type { Result } from "../protocol.ts";
import type { JournalRecord } from "./journals.ts";

/** What node:test says of a test whose own code did not fail. */
const SUBTESTS_FAILED = /^\d+ subtests? failed$/;
const CANCELLED_BY_PARENT = /^test did not finish before its parent/;

export function secondaryFailures({ results, rows }: JournalRecord): Set<Result> {
  const secondary = new Set<Result>();
  const hasFailed = (result?: Result): result is Result => result?.outcome === "failed";
  const says = ({ error }: Result, message: RegExp): boolean => message.test(error?.message ?? "");
  const all = [...results.values()];
  const aroundFailures = new Set(all.filter(hasFailed).flatMap(({ scopes }) => scopes));
  const aroundEarlierFailures = new Set<number>();
  let previous: Result | undefined;

  /** Tear-down follows every test of its suite. Any other hook follows only the test just before it. */
  const isInWake = ({ scopes, row, unfinished }: Result): boolean => {
    const suite = scopes.at(-1);
    if (suite === undefined || unfinished) return false;
    const tearsDown = rows.get(row ?? -1)?.sharedWith === undefined;
    return tearsDown
      ? aroundEarlierFailures.has(suite)
      : hasFailed(previous) && previous.scopes.includes(suite);
  };
  const parentFailed = ({ scopes }: Result): boolean =>
    scopes.map((id) => results.get(id)).some((outer) => hasFailed(outer) && !says(outer, SUBTESTS_FAILED));

  for (const result of all) {
    if (hasFailed(result)) {
      const follows = result.hook
        ? isInWake(result)
        : (aroundFailures.has(result.id) && says(result, SUBTESTS_FAILED)) ||
          (says(result, CANCELLED_BY_PARENT) && parentFailed(result));
      if (follows) secondary.add(result);
      if (!result.hook) for (const id of result.scopes) aroundEarlierFailures.add(id);
    }
    if (!result.hook && result.outcome && result.outcome !== "skipped") previous = result;
  }
  return secondary;
}
