// Merges chunks into a run file's rows, over one stack tree and one list of callee sets.
import { NO_FRAME } from "../protocol.ts";
import { TripleTable } from "../runtime/triple-table.ts";
import type { Elements } from "./elements.ts";
import { type ChunkPlace, type JournalRecord, readChunk } from "./journals.ts";

type Pair = [number, number];

export interface RowCounts {
  counts: Pair[];
  statementCounts: Pair[];
  stackNodes?: number[];
  callSets?: Pair[];
  truncated?: string[];
}

const ascending = (a: number, b: number): number => a - b;
const sortedPairs = (counts: Map<number, number>): Pair[] => [...counts].sort((a, b) => a[0] - b[0]);

export class RowMerger {
  readonly calleeSets: number[][] = [];
  readonly #calleeSetIds = new Map<string, number>();
  readonly #tree = new TripleTable();
  readonly #nodes = new Map<JournalRecord, Map<number, number>>();

  constructor(private readonly elements: Elements) {}

  *stackTree(): Iterable<Pair> {
    for (let node = 0; node < this.#tree.size; node++)
      yield [this.#tree.part(node, 0), this.#tree.part(node, 1)];
  }

  merge(places: ChunkPlace[], withTraces: boolean): RowCounts {
    const [functions, statements] = [new Map<number, number>(), new Map<number, number>()];
    const [stacks, callSets, truncated] = [new Set<number>(), new Map<string, Pair>(), new Set<string>()];
    for (const place of places) {
      const chunk = readChunk(place);
      const slots = this.elements.slotsOf(place.journal);
      for (let i = 0; i < chunk.counts.length; i += 2) {
        const slot = chunk.counts[i] ?? 0;
        const id = slots.functions[slot] ?? slots.statements[slot];
        const totals = slots.functions[slot] === undefined ? statements : functions;
        if (id !== undefined) totals.set(id, (totals.get(id) ?? 0) + (chunk.counts[i + 1] ?? 0));
      }
      if (!withTraces) continue;
      for (const node of chunk.stacks) stacks.add(this.#runNode(place.journal, node));
      for (const set of chunk.callSets) {
        const [caller, ...all] = set.map((slot) => slots.functions[slot]);
        const callees = all.filter((callee) => callee !== undefined);
        if (caller === undefined || callees.length === 0) continue;
        const pair: Pair = [caller, this.#calleeSet(callees)];
        callSets.set(pair.join(), pair);
      }
      for (const kind of chunk.truncated) truncated.add(kind);
    }
    const counts = { counts: sortedPairs(functions), statementCounts: sortedPairs(statements) };
    if (!withTraces) return counts;
    stacks.delete(NO_FRAME);
    return {
      ...counts,
      stackNodes: [...stacks].sort(ascending),
      callSets: [...callSets.values()],
      truncated: truncated.size > 0 ? [...truncated].sort() : undefined,
    };
  }

  #calleeSet(callees: number[]): number {
    const set = [...new Set(callees)].sort(ascending);
    let id = this.#calleeSetIds.get(set.join());
    if (id === undefined) this.#calleeSetIds.set(set.join(), (id = this.calleeSets.push(set) - 1));
    return id;
  }

  /** Translates a thread's node, leaving out frames of test code. Stacks can be too deep for recursion. */
  #runNode(journal: JournalRecord, node: number): number {
    const known = this.#nodes.get(journal) ?? new Map([[NO_FRAME, NO_FRAME]]);
    this.#nodes.set(journal, known);
    const unknown: number[] = [];
    let outer = node;
    for (; !known.has(outer); outer = journal.tree[outer * 2] ?? NO_FRAME) unknown.push(outer);

    const { functions } = this.elements.slotsOf(journal);
    let translated = known.get(outer) ?? NO_FRAME;
    for (const inner of unknown.reverse()) {
      const callee = functions[journal.tree[inner * 2 + 1] ?? -1];
      if (callee !== undefined) translated = this.#tree.intern(translated, callee, 0);
      known.set(inner, translated);
    }
    return translated;
  }
}
