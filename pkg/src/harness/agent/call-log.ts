// Keeps the calls of watched functions, with previews of their values.
import type { Call } from "../../../generated/engine.js";
import { preview } from "./preview.ts";

/** Beyond this many, each function keeps only its latest calls, since a failure comes at the end of a test. */
export const MOST_CALLS = 1000;
/** Thinning takes time, so it waits until this many calls have piled up. */
const THIN_AT = 8 * MOST_CALLS;

interface Frame {
  order: number;
  caller?: Frame;
  call: Call;
}

/** Takes the latest call of every function, then the one before, and so on, each with the calls that led to it. */
function thinned(frames: Frame[]): Frame[] {
  const counts = new Map<number, number>();
  const byAge = frames
    .toReversed()
    .map((frame) => {
      const age = counts.get(frame.call.function) ?? 0;
      counts.set(frame.call.function, age + 1);
      return { frame, age };
    })
    .sort((a, b) => a.age - b.age);
  const kept = new Set<Frame>();
  for (const { frame } of byAge) {
    const chain: Frame[] = [];
    for (let link: Frame | undefined = frame; link && !kept.has(link); link = link.caller) chain.push(link);
    // The outermost come first, so that a very deep stack is cut off at its inner end.
    for (const link of chain.reverse().slice(0, MOST_CALLS - kept.size)) kept.add(link);
    if (kept.size === MOST_CALLS) break;
  }
  return [...kept].sort((a, b) => a.order - b.order);
}

export class CallLog {
  #frames: Frame[] = [];
  #running: Frame[] = [];
  #count = 0;

  enter(id: number, values: ArrayLike<unknown>): Frame {
    const caller = this.#running.at(-1);
    const call = {
      function: id,
      depth: caller ? caller.call.depth + 1 : 0,
      arguments: Array.from(values, preview),
    };
    const frame = { order: this.#count++, caller, call };
    if (this.#frames.push(frame) >= THIN_AT) this.#frames = thinned(this.#frames);
    return this.resume(frame, frame);
  }

  returns<T>({ call }: Frame, value: T): T {
    call.result = preview(value);
    return value;
  }

  throws<T>({ call }: Frame, error: T): T {
    delete call.result;
    call.threw = preview(error);
    return error;
  }

  leave(frame: Frame): void {
    if (!frame.call.threw) frame.call.result ??= "undefined";
    this.pause(frame, undefined);
  }

  /** While a function waits, what runs is not within it. */
  pause<T>(frame: Frame, value: T): T {
    const at = this.#running.lastIndexOf(frame);
    if (at >= 0) this.#running.splice(at, 1);
    return value;
  }

  resume<T>(frame: Frame, value: T): T {
    this.#running.push(frame);
    return value;
  }

  /** Hands over the calls in the order in which they began, and starts afresh. */
  take(): { calls: Call[]; callsTruncated: boolean } {
    const callsTruncated = this.#count > MOST_CALLS;
    const calls = (callsTruncated ? thinned(this.#frames) : this.#frames).map(({ call }) => call);
    [this.#frames, this.#running, this.#count] = [[], [], 0];
    return { calls, callsTruncated };
  }
}
