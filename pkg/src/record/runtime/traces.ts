// The stacks and calls of one row.
import { type CoverageChunk, TRUNCATED } from "../protocol.ts";
import { TripleTable } from "./triple-table.ts";

/** The most distinct (receiver, caller, callee) triples in one test. Calls without a receiver are always kept. */
const MAX_CALLS = 50_000;

const NO_RECEIVER = -1;

export class Traces {
  /** Nodes of the stack tree that were reached, and those where a call ended without calling anything. */
  readonly frames = new Set<number>();
  readonly deepest = new Set<number>();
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

  toChunk(parentOf: (frame: number) => number): CoverageChunk["traces"] {
    // A call that is still waiting, as in a test that times out, has a stack too.
    const callers = new Set(Array.from(this.frames, parentOf));
    const stacks = [...this.frames].filter((frame) => this.deepest.has(frame) || !callers.has(frame));
    return { stacks, callSets: this.#callSets(), truncated: [...this.truncated] };
  }

  #callSets(): number[] {
    const calls = this.#calls;
    if (!calls) return [];
    const groups = new TripleTable();
    const sets: number[][] = [];
    for (let call = 0; call < calls.size; call++) {
      const caller = calls.part(call, 1);
      (sets[groups.intern(calls.part(call, 0), caller, 0)] ??= [caller]).push(calls.part(call, 2));
    }
    return [...new Map(sets.map((set) => [set.join(), set])).values()].flatMap((set) => [set.length, ...set]);
  }
}
