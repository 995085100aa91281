// Merges the threads' stacks and calls into one stack tree and one list of callee sets.
import type { RowRecord } from "../../../generated/engine.js";
import { type CoverageChunk, NO_FRAME } from "../protocol.ts";
import { TripleTable } from "../runtime/triple-table.ts";
import type { Elements } from "./elements.ts";
import type { JournalRecord } from "./journals.ts";

type Pair = [number, number];

export interface ReadChunk extends CoverageChunk {
  journal: JournalRecord;
}

const ascending = (a: number, b: number): number => a - b;

export class TraceMerger {
  readonly calleeSets: number[][] = [];
  readonly #calleeSetIds = new Map<string, number>();
  readonly #tree = new TripleTable();
  /** The run's node for each of a thread's. */
  readonly #nodes = new Map<JournalRecord, Int32Array>();

  constructor(private readonly elements: Elements) {}

  *stackTree(): Iterable<Pair> {
    for (let node = 0; node < this.#tree.size; node++)
      yield [this.#tree.part(node, 0), this.#tree.part(node, 1)];
  }

  merge(chunks: ReadChunk[]): Pick<RowRecord, "stackNodes" | "callSets" | "truncated"> {
    const [stacks, callSets] = [new Set<number>(), new Map<string, Pair>()];
    const truncated = new Set<"stacks" | "calls">();
    for (const { journal, traces } of chunks) {
      if (!traces) continue;
      const slots = this.elements.slotsOf(journal);
      for (const node of traces.stacks) stacks.add(this.#runNode(journal, node));
      for (const set of traces.callSets) {
        const [caller, ...all] = set.map((slot) => slots.idIn("functions", slot));
        const callees = all.filter((callee) => callee !== undefined);
        if (caller === undefined || callees.length === 0) continue;
        const pair: Pair = [caller, this.#calleeSet(callees)];
        callSets.set(pair.join(), pair);
      }
      for (const kind of traces.truncated) truncated.add(kind);
    }
    stacks.delete(NO_FRAME);
    return {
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
    const UNKNOWN = NO_FRAME - 1;
    const known = this.#nodes.get(journal) ?? new Int32Array(journal.tree.length / 2).fill(UNKNOWN);
    this.#nodes.set(journal, known);
    const unknown: number[] = [];
    let outer = node;
    for (; known[outer] === UNKNOWN; outer = journal.tree[outer * 2] ?? NO_FRAME) unknown.push(outer);

    const slots = this.elements.slotsOf(journal);
    let translated = known[outer] ?? NO_FRAME;
    for (const inner of unknown.reverse()) {
      const callee = slots.idIn("functions", journal.tree[inner * 2 + 1] ?? -1);
      if (callee !== undefined) translated = this.#tree.intern(translated, callee, 0);
      known[inner] = translated;
    }
    return translated;
  }
}
