// The stacks and calls of one row.
import { TRUNCATED } from "../protocol.ts";
import { TripleTable } from "./triple-table.ts";

/** The most distinct (receiver, caller, callee) triples in one test. Calls without a receiver are always kept. */
const MAX_CALLS = 50_000;

const NO_RECEIVER = -1;
const EMPTY_LIST = -1;

export class Traces {
  /** Nodes of the stack tree that were reached, and those where a call ended without calling anything. */
  readonly frames: number[] = [];
  readonly deepest: number[] = [];
  /** How many nodes this row has added to the stack tree. */
  newFrames = 0;
  readonly truncated = new Set<number>();
  #calls?: TripleTable;
  #receivers?: WeakMap<object, number>;

  addCall(receiver: object | undefined, caller: number, callee: number): void {
    const calls = (this.#calls ??= new TripleTable());
    if (receiver === undefined) {
      calls.intern(NO_RECEIVER, caller, callee);
      return;
    }
    const receivers = (this.#receivers ??= new WeakMap());
    let id = receivers.get(receiver);
    if (id !== undefined && calls.find(id, caller, callee) >= 0) return;
    if (calls.size >= MAX_CALLS) {
      this.truncated.add(TRUNCATED.calls);
      return;
    }
    // A receiver is known by the number of the first call on it.
    if (id === undefined) receivers.set(receiver, (id = calls.size));
    calls.intern(id, caller, callee);
  }

  /** As a chunk has them. */
  callSets(): number[] {
    const calls = this.#calls;
    if (!calls) return [];
    // A set is a linked list from its last callee back to its caller, so equal sets get one number.
    const [groups, links] = [new TripleTable(calls.size), new TripleTable(calls.size)];
    const heads: number[] = [];
    for (let call = 0; call < calls.size; call++) {
      const caller = calls.part(call, 1);
      const group = groups.intern(calls.part(call, 0), caller, 0);
      heads[group] = links.intern(
        heads[group] ?? links.intern(EMPTY_LIST, caller, 0),
        calls.part(call, 2),
        0,
      );
    }
    const sets: number[] = [];
    for (const head of new Set(heads)) {
      const start = sets.push(0);
      for (let link = head; link !== EMPTY_LIST; link = links.part(link, 0)) sets.push(links.part(link, 1));
      sets[start - 1] = sets.length - start;
    }
    return sets;
  }
}
