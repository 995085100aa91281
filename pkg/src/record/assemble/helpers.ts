// Charges tests with what other processes and workers ran for them.
import { IDLE_ROW } from "../protocol.ts";
import type { JournalRecord, JournalRow } from "./journals.ts";

const isOpenAt = ({ openedAt, closedAt }: JournalRow, at: number): boolean =>
  openedAt <= at && at <= closedAt;

class Activities {
  readonly #rows = new Map<JournalRecord, JournalRow[]>();

  /** The innermost test or hook that each of the threads was running. */
  at(time: number, journals: JournalRecord[]): JournalRow[] {
    return journals.flatMap((journal) => {
      if (!this.#rows.has(journal)) this.#rows.set(journal, [...journal.rows.values()]);
      return this.#rows.get(journal)?.findLast((row) => isOpenAt(row, time)) ?? [];
    });
  }
}

/**
 * Returns the journals that matter. A process that a test starts is part of that test, even if it runs tests of
 * its own. One that stays, such as a server, is part of whichever test was running when it answered. One that has
 * nothing to do with any test, such as a build script, is left out.
 */
export function chargeHelpers(byId: Map<string, JournalRecord>): JournalRecord[] {
  const activities = new Activities();
  const journals = [...byId.values()].sort((a, b) => a.startedAt - b.startedAt);
  const starters = new Map<JournalRecord, JournalRow | undefined>();
  const ancestorsOf = (journal: JournalRecord): JournalRecord[] =>
    journal.ancestors.flatMap(({ id }) => byId.get(id) ?? []);

  for (const journal of journals) {
    const ancestors = ancestorsOf(journal);
    // Among concurrent tests, only the parent can say which one started it.
    const named = journal.ancestors.map(({ id, row }) => (row ? byId.get(id)?.rows.get(row) : undefined));
    const starter = named.find(Boolean) ?? activities.at(journal.startedAt, ancestors)[0];
    starters.set(journal, starter);
    // A helper inherits the variable by which node:test marks a test file, and so reports its own failure.
    const isHelper = journal.rows.size === 1 && ancestors.some(({ results }) => results.size > 0);
    if (starter || isHelper) journal.results.clear();
  }

  const testers = journals.filter(({ results }) => results.size > 0);
  return journals.filter((journal) => {
    const idle = journal.rows.get(IDLE_ROW)?.chunks ?? [];
    const hasTests =
      journal.results.size > 0 || journal.problems.some(({ problem }) => problem === "unrecorded-tests");
    if (hasTests || journal.scripts.length === 0) {
      for (const { chunks } of journal.messages) idle.push(...chunks);
      return true;
    }
    const starter = starters.get(journal);
    const above = ancestorsOf(journal).filter(({ results }) => results.size > 0);
    let hasServed = false;
    for (const { at, toClient, chunks } of journal.messages) {
      const isStarters = starter && at <= starter.closedAt;
      const askers = isStarters ? [] : activities.at(at, above.length > 0 || !toClient ? above : testers);
      for (const row of askers) row.chunks.push(...chunks);
      if (askers.length === 0) idle.push(...chunks);
      else hasServed = true;
      if (askers.length > 1)
        journal.problems.push(
          ...askers.map(({ name }) => ({ problem: "concurrent-tests" as const, subject: name })),
        );
    }
    if (starter) {
      for (const row of journal.rows.values())
        for (const chunk of row.chunks.splice(0)) starter.chunks.push(chunk);
      starter.instrumenting = (starter.instrumenting ?? 0) + (journal.rows.get(IDLE_ROW)?.instrumenting ?? 0);
    }
    return starter || hasServed;
  });
}
