// Turns what the journals hold for a test or a shared row into its record in the run file.
import type { RowRecord } from "../../../generated/engine.js";
import { Assertions, type Frame, framesOf, functionsUnpacking, throwingStatements } from "./frames.ts";
import { type Counted, type Elements, NO_ID } from "./elements.ts";
import { ChunkReader, type JournalRow } from "./journals.ts";
import { Reads } from "./reads.ts";
import type { PlannedTest } from "./tests.ts";
import { type ReadChunk, TraceMerger } from "./traces.ts";

type Pair = [number, number];

/** Adds up one row's counts of one list of elements, at a cost that depends on how many ran. */
class Tally {
  readonly #totals: Float64Array;
  #ids: number[] = [];

  constructor(size: number) {
    this.#totals = new Float64Array(size);
  }

  add(id: number, count: number): void {
    if (this.#totals[id] === 0) this.#ids.push(id);
    (this.#totals[id] as number) += count;
  }

  addIfAbsent(id: number): void {
    if (this.#totals[id] === 0) this.add(id, 1);
  }

  take(): Pair[] {
    const pairs: Pair[] = [];
    for (const id of Int32Array.from(this.#ids).sort()) {
      pairs.push([id, this.#totals[id] as number]);
      this.#totals[id] = 0;
    }
    this.#ids = [];
    return pairs;
  }
}

export interface RowOptions {
  root: string;
  traces: boolean;
  sources: boolean;
  /** The rows that count for some test, and the rest. */
  charged: JournalRow[];
  outside: JournalRow[];
}

export class RowWriter {
  readonly traces: TraceMerger;
  readonly reads: Reads;
  readonly #reader = new ChunkReader();
  readonly #tallies: Record<Counted, Tally>;
  readonly #assertions?: Assertions;

  constructor(
    private readonly elements: Elements,
    private readonly options: RowOptions,
  ) {
    const tally = (list: Counted): Tally => new Tally(elements[list].length);
    this.#tallies = {
      functions: tally("functions"),
      statements: tally("statements"),
      branches: tally("branches"),
      lookups: tally("lookups"),
    };
    this.#assertions = options.sources ? new Assertions(options.root) : undefined;
    this.traces = new TraceMerger(elements);
    this.reads = new Reads(elements, {
      ranOutsideTests: this.#whetherRanIn(options.outside),
      ranInTests: this.#whetherRanIn(options.charged),
    });
  }

  close(): void {
    this.#reader.close();
  }

  /** Counts alone, since no test is charged with it. */
  outside(name: string): RowRecord {
    for (const chunk of this.#chunksOf(this.options.outside)) this.#count(chunk);
    return { name, ...this.#takeCounts() };
  }

  shared(row: JournalRow): RowRecord {
    return { name: row.name, ...this.#coverage([row], []) };
  }

  test(test: PlannedTest): RowRecord {
    const { name, outcome, file, line, flaky, hook, secondary } = test;
    const error = test.error && this.#inLoop(test, test.error);
    const frames = framesOf(error?.stack);
    return {
      ...{ name, outcome, file, line, flaky, hook, secondary },
      error: error && { ...error, assertion: this.#assertions?.in(file, frames) },
      order: this.#order(test, frames),
      ...this.#coverage(test.own, frames),
    };
  }

  *#chunksOf(rows: JournalRow[]): Iterable<ReadChunk> {
    for (const { chunks } of rows) {
      for (const place of chunks) yield { ...this.#reader.read(place), journal: place.journal };
    }
  }

  #count({ journal, counts }: ReadChunk): void {
    const { lists, ids, openings } = this.elements.slotsOf(journal);
    for (let i = 0; i < counts.length; i += 2) {
      const slot = counts[i] as number;
      const id = ids[slot] ?? NO_ID;
      const opening = openings[slot] ?? NO_ID;
      if (id !== NO_ID) this.#tallies[lists[slot] as Counted].add(id, counts[i + 1] as number);
      if (opening !== NO_ID) this.#tallies.statements.add(opening, counts[i + 1] as number);
    }
  }

  #takeCounts(): { counts: Pair[]; statementCounts: Pair[]; branchCounts: Pair[] } {
    const { functions, statements, branches, lookups } = this.#tallies;
    lookups.take();
    return { counts: functions.take(), statementCounts: statements.take(), branchCounts: branches.take() };
  }

  #coverage(rows: JournalRow[], frames: Frame[]): Omit<RowRecord, "name"> {
    const chunks = [...this.#chunksOf(rows)];
    for (const chunk of chunks) this.#count(chunk);
    for (const id of functionsUnpacking(frames, this.elements.sources))
      this.#tallies.functions.addIfAbsent(id);
    const counts = this.#takeCounts();
    const read = this.reads.of({
      functions: counts.counts.map(([id]) => id),
      statements: counts.statementCounts.map(([id]) => id),
      lookups: chunks.flatMap(({ journal, lookups = [] }) =>
        lookups.flatMap(({ slot, keys }) => {
          const id = this.elements.slotsOf(journal).idIn("lookups", slot);
          return id === undefined ? [] : [{ id, keys }];
        }),
      ),
    });
    const readCounts = read.map((id): Pair => [id, 1]);
    return { ...counts, readCounts, ...(this.options.traces && this.traces.merge(chunks)) };
  }

  /** The rows are read when the first question is asked. */
  #whetherRanIn(rows: JournalRow[]): (statement: number) => boolean {
    let ran: Uint8Array | undefined;
    const read = (): Uint8Array => {
      const marks = new Uint8Array(this.elements.statements.length);
      for (const { journal, counts } of this.#chunksOf(rows)) {
        const slots = this.elements.slotsOf(journal);
        for (let i = 0; i < counts.length; i += 2) {
          const id = slots.idIn("statements", counts[i] as number);
          if (id !== undefined) marks[id] = 1;
        }
      }
      return marks;
    };
    return (statement) => (ran ??= read())[statement] === 1;
  }

  /** Gives a test that never finished a frame at the loop that it was in. */
  #inLoop(
    { unfinished, journal, own: [row] }: PlannedTest,
    error: NonNullable<PlannedTest["error"]>,
  ): typeof error {
    const id = unfinished ? this.elements.slotsOf(journal).idIn("statements", row?.loop ?? -1) : undefined;
    const loop = this.elements.statements[id ?? -1];
    if (!loop) return error;
    const place = `${loop.file}:${loop.line}:${(loop.column ?? 0) + 1}`;
    const owner = this.elements.functions[loop.parent ?? -1]?.name;
    const message = `${error.message} It was last seen in the loop at ${loop.file}:${loop.line}.`;
    return { message, stack: `${message}\n    at ${owner ? `${owner} (${place})` : place}` };
  }

  #order({ order, journal }: PlannedTest, frames: Frame[]): RowRecord["order"] {
    if (!order) return undefined;
    const slots = this.elements.slotsOf(journal);
    const idsIn = (list: Counted, stretch: number[]): number[] =>
      stretch.flatMap((slot) => slots.idIn(list, slot) ?? []);
    const stretches = order.stretches.map((stretch) => ({
      statements: idsIn("statements", stretch),
      branches: idsIn("branches", stretch),
    }));
    // An error that was not seen being made is no later than the last run of the statement that made it.
    const throwers = throwingStatements(frames, this.elements.sources);
    const failedAfter =
      order.failedAfter ??
      (stretches.findLastIndex(({ statements }) => statements.some((id) => throwers.has(id))) + 1 ||
        stretches.length);
    return { stretches, failedAfter };
  }
}
