// The stack of recorded functions. Each distinct stack is one node of a prefix tree that all rows share.
import { type CoverageChunk, NO_FRAME, TRUNCATED } from "../protocol.ts";
import { CallCache, type Top } from "./call-cache.ts";
import type { Row } from "./row.ts";
import { Traces } from "./traces.ts";
import { TripleTable } from "./triple-table.ts";

/** The most frames in one test's tree of distinct stacks. */
const MAX_STACK_FRAMES = 50_000;
/** Once a thread's tree has this many frames, each further test can add only a few. */
const MAX_TREE_FRAMES = 200_000;
const FRAMES_BEYOND_TREE_CAP = 100;

const EMPTY: Top = NO_FRAME * 2;
/** Where stacks are not kept, the first node of the tree stands for every frame. */
const UNTRACED: Top = 0;

/** The parent of frames beyond the cap. They name their function, for the sake of calls, and nothing more. */
const BEYOND_CAP = -2;

/** How a call's receiver counts. That of a derived constructor is noted `later`, once `super()` has made it. */
export type ReceiverKind = "object" | "none" | "later";

/** A call of an async function or generator, which leaves the stack whenever it pauses. */
export interface PausableCall {
  /** What the top of the stack is while it runs, and what it was before the call began or went on. */
  top: Top;
  below: Top;
  readonly async: boolean;
  readonly generator: boolean;
  /** The row that was charged when it last ran. */
  row: Row;
  running: boolean;
}

export class ShadowStack {
  readonly cache = new CallCache();
  readonly #stack = this.cache.stack;
  readonly #tree = new TripleTable();
  #savedNodes = 0;
  #row: Row;
  /** Per node: `#turn` if it is among the row's frames, and `#turn + 1` if it is among its deepest too. */
  readonly #stamps: number[] = [];
  #turn = 0;

  constructor(
    row: Row,
    private readonly onLeak: (from: Row) => void,
  ) {
    this.#stack[0] = EMPTY;
    this.#stamps[this.#tree.intern(BEYOND_CAP, -1, 0)] = 0;
    this.chargeTo((this.#row = row));
  }

  get isEmpty(): boolean {
    return this.#top === EMPTY;
  }

  chargeTo(row: Row): void {
    this.#row = row;
    this.#turn += 2;
    this.cache.clear();
    if (!row.traces) return;
    for (const node of row.traces.frames) this.#stamps[node] = this.#turn;
    for (const node of row.traces.deepest) this.#stamps[node] = this.#turn + 1;
  }

  /** Empties a row of its stacks and calls. */
  takeTraces(row: Row): CoverageChunk["traces"] {
    const { traces } = row;
    if (!traces) return undefined;
    row.traces = undefined;
    // A call that is still waiting, as in a test that times out, has a stack too: a frame that called nothing.
    const [stamps, isCovered] = [this.#stamps, (this.#turn += 2)];
    for (const node of traces.deepest) stamps[node] = isCovered;
    for (const node of traces.frames) if (this.#parentOf(node) >= 0) stamps[this.#parentOf(node)] = isCovered;
    const stacks = traces.deepest;
    for (const node of traces.frames) if (stamps[node] !== isCovered) stacks[stacks.length] = node;
    this.chargeTo(this.#row);
    return { stacks, callSets: traces.callSets(), truncated: [...traces.truncated] };
  }

  /** The parent and function of each node made since the last time. */
  takeNewNodes(): number[] {
    const nodes: number[] = [];
    for (; this.#savedNodes < this.#tree.size; this.#savedNodes++) {
      nodes.push(this.#parentOf(this.#savedNodes), this.#functionOf(this.#savedNodes));
    }
    return nodes;
  }

  /** For a call that the cache could not answer. Returns the top to go back to. */
  push(callee: number, receiver: unknown, kind: ReceiverKind): Top {
    const { cache } = this;
    const below = this.#top & ~1;
    const cached = cache.topAfter(below, callee);
    const top = cached ?? this.#reach(below >> 1, callee) * 2 + 1;
    if (cached === undefined || !cache.hasReceiver(below, callee, receiver)) {
      if (kind !== "later")
        this.noteCall(below, callee, kind === "object" ? (receiver as object) : undefined);
      cache.set(below, callee, top, receiver, kind === "object");
    }
    this.#stack[0] = top;
    return below;
  }

  pushUntraced(): Top {
    const below = this.#top;
    this.#stack[0] = UNTRACED;
    return below;
  }

  noteCall(below: Top, callee: number, receiver: object | undefined): void {
    if (below >= 0) this.#traces().addCall(receiver, this.#functionOf(below >> 1), callee);
  }

  popped(top: Top, below: Top): void {
    if (below < 0) this.cache.releaseReceivers();
    if (!(top & 1)) return;
    const node = top >> 1;
    if (this.#stamps[node] === this.#turn) {
      const { deepest } = this.#traces();
      deepest[deepest.length] = node;
      this.#stamps[node] = this.#turn + 1;
    }
    this.cache.settle(below, this.#functionOf(node), top);
  }

  /** Describes the call that has just been pushed. It may go on beneath other callers, as a new stack. */
  pausable(below: Top, async: boolean, generator: boolean): PausableCall {
    const top = this.#top === UNTRACED ? UNTRACED : (this.#stack[0] = this.#top | 1);
    return { top, below, async, generator, row: this.#row, running: true };
  }

  suspend(call: PausableCall): void {
    if (!call.running) return;
    call.running = false;
    call.top = this.#top;
    this.#stack[0] = call.below;
    if (call.below < 0) this.cache.releaseReceivers();
  }

  /** An async function goes on beneath its first callers; a generator, beneath whoever asks for a value. */
  resume(call: PausableCall): void {
    if (call.running) return;
    const [top, node] = [this.#top, call.top >> 1];
    const asked = call.generator && (!call.async || top !== EMPTY);
    if (call.row !== this.#row && !asked) this.onLeak(call.row);
    const parent = asked ? top >> 1 : call.row.id === this.#row.id ? this.#parentOf(node) : NO_FRAME;
    if (call.top !== UNTRACED) call.top = this.#reach(parent, this.#functionOf(node)) * 2 + (call.top & 1);
    call.row = this.#row;
    call.running = true;
    call.below = asked ? top & ~1 : top;
    this.#stack[0] = call.top;
  }

  end(call: PausableCall): void {
    this.resume(call);
    const top = this.#top;
    this.#stack[0] = call.below;
    this.popped(top, call.below);
  }

  get #top(): Top {
    return this.#stack[0] as Top;
  }

  #parentOf(node: number): number {
    return this.#tree.part(node, 0);
  }

  #functionOf(node: number): number {
    return this.#tree.part(node, 1);
  }

  #traces(): Traces {
    return (this.#row.traces ??= new Traces());
  }

  #reach(parent: number, callee: number): number {
    const known = this.#tree.find(parent, callee, 0);
    if (known >= 0 && (this.#stamps[known] ?? 0) >= this.#turn) return known;

    const traces = this.#traces();
    const lost = parent === BEYOND_CAP || (parent !== NO_FRAME && this.#parentOf(parent) === BEYOND_CAP);
    const rowIsFull = traces.frames.length >= MAX_STACK_FRAMES;
    const treeIsFull = this.#tree.size >= MAX_TREE_FRAMES && traces.newFrames >= FRAMES_BEYOND_TREE_CAP;
    const beyondCap = lost || rowIsFull || (known < 0 && treeIsFull);
    const node =
      known >= 0 && !beyondCap ? known : this.#tree.intern(beyondCap ? BEYOND_CAP : parent, callee, 0);
    if (beyondCap) traces.truncated.add(TRUNCATED.stacks);
    else traces.frames[traces.frames.length] = node;
    if (known < 0 && !beyondCap) traces.newFrames++;
    this.#stamps[node] = beyondCap ? 0 : this.#turn;
    return node;
  }
}
