// The stack of recorded functions. Each distinct stack is one node of a prefix tree that all rows share.
import { NO_FRAME } from "../protocol.ts";
import { MAX_STACK_FRAMES, type Row } from "./row.ts";
import { TripleTable } from "./triple-table.ts";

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
  #top = NO_FRAME;
  #topCalledNothing = false;
  /** Per node: `#turn` once the row has it as a frame, and one more once it has it as a deepest stack. */
  readonly #stamps: number[] = [];
  #turn = 2;

  constructor(
    row: Row,
    private readonly onLeak: (from: Row) => void,
  ) {
    this.#row = row;
  }

  chargeTo(row: Row): void {
    this.#row = row;
    this.#turn += 2;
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

  /** Returns what `pop` needs. */
  push(callee: number): number {
    const below = this.#top;
    this.#top = this.#reach(below, callee);
    this.#topCalledNothing = true;
    return below;
  }

  noteCall(below: number, callee: number, receiver: object | undefined): void {
    if (below !== NO_FRAME) this.#row.addCall(receiver, this.#functionOf(below), callee);
  }

  pop(below: number): void {
    const top = this.#top;
    const deepest = this.#topCalledNothing && this.#stamps[top] === this.#turn;
    this.#top = below;
    this.#topCalledNothing = false;
    if (deepest) {
      this.#row.deepest.add(top);
      this.#stamps[top] = this.#turn + 1;
    }
  }

  /** Describes the call that has just been pushed. */
  pausable(below: number, async: boolean, generator: boolean): PausableCall {
    const [node, row] = [this.#top, this.#row];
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
    this.#top = call.below;
    this.#topCalledNothing = call.belowCalledNothing;
  }

  /** An async function goes on beneath its first callers; a generator, beneath whoever asks for a value. */
  resume(call: PausableCall): void {
    if (call.running) return;
    const asked = call.generator && (!call.async || this.#top !== NO_FRAME);
    const moved = call.row !== this.#row;
    if (moved && !asked) this.onLeak(call.row);
    const parent = asked ? this.#top : call.row.id === this.#row.id ? this.parentOf(call.node) : NO_FRAME;
    call.node = this.#reach(parent, this.#functionOf(call.node));
    call.row = this.#row;
    call.running = true;
    call.below = this.#top;
    call.belowCalledNothing = this.#topCalledNothing && !asked;
    this.#top = call.node;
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

  #reach(parent: number, callee: number): number {
    const node = this.#tree.find(parent, callee, 0);
    return node >= 0 && (this.#stamps[node] ?? 0) >= this.#turn
      ? node
      : this.#firstReach(parent, callee, node);
  }

  #firstReach(parent: number, callee: number, known: number): number {
    const { frames, truncated } = this.#row;
    const lost = parent === BEYOND_CAP || (parent !== NO_FRAME && this.parentOf(parent) === BEYOND_CAP);
    const beyondCap = lost || (frames.size >= MAX_STACK_FRAMES && !frames.has(known));
    const node = this.#tree.intern(beyondCap ? BEYOND_CAP : parent, callee, 0);
    if (beyondCap) truncated.add("stacks");
    else frames.add(node);
    this.#stamps[node] = beyondCap ? 0 : this.#turn;
    return node;
  }
}
