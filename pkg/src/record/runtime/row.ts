// What has run on behalf of one test, one hook, or none.
import type { CoverageChunk } from "../protocol.ts";
import { TripleTable } from "./triple-table.ts";

/** The most frames in one test's tree of distinct stacks. */
export const MAX_STACK_FRAMES = 50_000;
/** The most distinct (receiver, caller, callee) triples in one test. Calls without a receiver are always kept. */
export const MAX_CALLS = 50_000;

const NO_RECEIVER = -1;

export class Row {
  readonly counts = new Map<number, number>();
  /** Nodes of the stack tree that were reached, and those where a call ended without calling anything. */
  readonly frames = new Set<number>();
  readonly deepest = new Set<number>();
  readonly truncated = new Set<"stacks" | "calls">();
  /** Set once a test has ended, so that whatever it still does is known to have leaked. */
  endedTest?: string;
  #calls = new TripleTable();
  #receivers = new WeakMap<object, number>();

  constructor(public id: number) {}

  addCall(receiver: object | undefined, caller: number, callee: number): void {
    const calls = this.#calls;
    if (receiver === undefined) {
      calls.intern(NO_RECEIVER, caller, callee);
      return;
    }
    let id = this.#receivers.get(receiver);
    if (id !== undefined && calls.find(id, caller, callee) >= 0) return;
    if (calls.size >= MAX_CALLS) {
      this.truncated.add("calls");
      return;
    }
    // A receiver is known by the number of the first call on it.
    if (id === undefined) this.#receivers.set(receiver, (id = calls.size));
    calls.intern(id, caller, callee);
  }

  /** Empties the row. Returns nothing if nothing ran. */
  take(parentOf: (frame: number) => number): CoverageChunk | undefined {
    if (this.counts.size === 0) return undefined;
    const counts: number[] = [];
    this.counts.forEach((count, slot) => counts.push(slot, count));
    // A call that is still waiting, as in a test that times out, has a stack too.
    const callers = new Set(Array.from(this.frames, parentOf));
    const stacks = [...this.frames].filter((frame) => this.deepest.has(frame) || !callers.has(frame));
    const chunk = { counts, stacks, callSets: this.#callSets(), truncated: [...this.truncated] };

    for (const collection of [this.counts, this.frames, this.deepest, this.truncated]) collection.clear();
    this.#calls = new TripleTable();
    this.#receivers = new WeakMap();
    return chunk;
  }

  #callSets(): number[][] {
    const calls = this.#calls;
    const groups = new TripleTable();
    const sets: number[][] = [];
    for (let call = 0; call < calls.size; call++) {
      const caller = calls.part(call, 1);
      (sets[groups.intern(calls.part(call, 0), caller, 0)] ??= [caller]).push(calls.part(call, 2));
    }
    return [...new Map(sets.map((set) => [set.join(), set])).values()];
  }
}
