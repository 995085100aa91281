// The stack of recorded functions. Each distinct stack is one node of a prefix tree that all rows share.
import { NO_FRAME } from "../protocol.ts";
import type { Row } from "./row.ts";
import { Traces } from "./traces.ts";
import { TripleTable } from "./triple-table.ts";

/** The most frames in one test's tree of distinct stacks. */
export const MAX_STACK_FRAMES = 50_000;
/** Once a thread's tree has this many frames, each further test can add only a few. */
export const MAX_TREE_FRAMES = 200_000;
export const FRAMES_BEYOND_TREE_CAP = 100;

/** The sizes of two caches that spare a repeated call all other work. Both are powers of two. */
const RECENT_CALLS = 4096;
const RECENT_RECEIVERS = 16;

/** The parent of frames beyond the cap. They name their function, for the sake of calls, and nothing more. */
const BEYOND_CAP = -2;

/** A call of an async function or generator, which leaves the stack whenever it pauses. */
export interface PausableCall {
  node: number;
  readonly async: boolean;
  readonly generator: boolean;
  /** The row that was charged when it last ran. */
  row: Row;
  running: boolean;
  calledNothing: boolean;
  /** What the stack was like before the call began or went on. */
  below: number;
  belowCalledNothing: boolean;
}

export class ShadowStack {
  readonly #tree = new TripleTable();
  #savedNodes = 0;
  #row: Row;
  /** The node of the function that is running. */
  top = NO_FRAME;
  #topCalledNothing = false;
  /** Per node: `#turn` once the row has it as a frame, and one more once it has it as a deepest stack. */
  readonly #stamps: number[] = [];
  #turn = 2;
  /** Four numbers for each call: its caller's node, its callee and kind, the turn, and its own node. */
  readonly #recentCalls = new Int32Array(4 * RECENT_CALLS);
  /** Emptied whenever the stack is, so that it keeps no object alive. */
  #recentReceivers?: { receiver: object; below: number; callee: number }[];

  constructor(
    row: Row,
    private readonly onLeak: (from: Row) => void,
  ) {
    this.#row = row;
  }

  chargeTo(row: Row): void {
    this.#row = row;
    this.#turn += 2;
    this.#recentReceivers = undefined;
  }

  readonly parentOf = (node: number): number => this.#tree.part(node, 0);

  /** The parent and function of each node made since the last time. */
  takeNewNodes(): number[] {
    const nodes: number[] = [];
    for (; this.#savedNodes < this.#tree.size; this.#savedNodes++) {
      nodes.push(this.parentOf(this.#savedNodes), this.#functionOf(this.#savedNodes));
    }
    return nodes;
  }

  /** A call that `hasReceiver` must be noted with it too. Returns what `pop` needs. */
  push(callee: number, hasReceiver: boolean): number {
    const below = this.top;
    const calls = this.#recentCalls;
    const kind = hasReceiver ? ~callee : callee;
    const at = ((Math.imul(below, 0x9e37) + kind) & (RECENT_CALLS - 1)) << 2;
    if (calls[at] !== below || calls[at + 1] !== kind || calls[at + 2] !== this.#turn)
      this.#cacheCall(at, kind);
    this.top = calls[at + 3] as number;
    this.#topCalledNothing = true;
    return below;
  }

  noteCall(below: number, callee: number, receiver: object): void {
    if (below === NO_FRAME) return;
    const recent = this.#recentReceivers?.[callee & (RECENT_RECEIVERS - 1)];
    if (recent?.receiver !== receiver || recent.below !== below || recent.callee !== callee)
      this.#addCall(below, callee, receiver);
  }

  pop(below: number): void {
    const top = this.top;
    const deepest = this.#topCalledNothing && this.#stamps[top] === this.#turn;
    this.top = below;
    this.#topCalledNothing = false;
    if (below === NO_FRAME) this.#recentReceivers = undefined;
    if (deepest) this.#markDeepest(top);
  }

  /** Describes the call that has just been pushed. */
  pausable(below: number, async: boolean, generator: boolean): PausableCall {
    const [node, row] = [this.top, this.#row];
    return {
      node,
      async,
      generator,
      row,
      running: true,
      calledNothing: true,
      below,
      belowCalledNothing: false,
    };
  }

  suspend(call: PausableCall): void {
    if (!call.running) return;
    call.running = false;
    call.calledNothing = this.#topCalledNothing;
    this.top = call.below;
    this.#topCalledNothing = call.belowCalledNothing;
    this.#recentReceivers = undefined;
  }

  /** An async function goes on beneath its first callers; a generator, beneath whoever asks for a value. */
  resume(call: PausableCall): void {
    if (call.running) return;
    const asked = call.generator && (!call.async || this.top !== NO_FRAME);
    const moved = call.row !== this.#row;
    if (moved && !asked) this.onLeak(call.row);
    const parent = asked ? this.top : call.row.id === this.#row.id ? this.parentOf(call.node) : NO_FRAME;
    call.node = this.#reach(parent, this.#functionOf(call.node));
    call.row = this.#row;
    call.running = true;
    call.below = this.top;
    call.belowCalledNothing = this.#topCalledNothing && !asked;
    this.top = call.node;
    this.#topCalledNothing = call.calledNothing;
  }

  end(call: PausableCall): void {
    this.resume(call);
    this.pop(call.below);
    this.#topCalledNothing = call.belowCalledNothing;
  }

  #functionOf(node: number): number {
    return this.#tree.part(node, 1);
  }

  #traces(): Traces {
    return (this.#row.traces ??= new Traces());
  }

  #cacheCall(at: number, kind: number): void {
    const below = this.top;
    const calls = this.#recentCalls;
    const node = this.#reach(below, kind < 0 ? ~kind : kind);
    if (kind >= 0 && below !== NO_FRAME) this.#traces().addCall(undefined, this.#functionOf(below), kind);
    calls[at] = below;
    calls[at + 1] = kind;
    calls[at + 2] = this.#turn;
    calls[at + 3] = node;
  }

  #addCall(below: number, callee: number, receiver: object): void {
    this.#traces().addCall(receiver, this.#functionOf(below), callee);
    const recent = (this.#recentReceivers ??= new Array(RECENT_RECEIVERS));
    recent[callee & (RECENT_RECEIVERS - 1)] = { receiver, below, callee };
  }

  #markDeepest(node: number): void {
    this.#traces().deepest.add(node);
    this.#stamps[node] = this.#turn + 1;
  }

  #reach(parent: number, callee: number): number {
    const known = this.#tree.find(parent, callee, 0);
    if (known >= 0 && (this.#stamps[known] ?? 0) >= this.#turn) return known;

    const traces = this.#traces();
    const lost = parent === BEYOND_CAP || (parent !== NO_FRAME && this.parentOf(parent) === BEYOND_CAP);
    const rowIsFull = traces.frames.size >= MAX_STACK_FRAMES && !traces.frames.has(known);
    const treeIsFull = this.#tree.size >= MAX_TREE_FRAMES && traces.newFrames >= FRAMES_BEYOND_TREE_CAP;
    const beyondCap = lost || rowIsFull || (known < 0 && treeIsFull);
    const node = this.#tree.intern(beyondCap ? BEYOND_CAP : parent, callee, 0);
    if (beyondCap) traces.truncated.add("stacks");
    else traces.frames.add(node);
    if (known < 0 && !beyondCap) traces.newFrames++;
    this.#stamps[node] = beyondCap ? 0 : this.#turn;
    return node;
  }
}
