// Keeps the calls of watched functions. A failure comes at the end of a test, so the latest calls are the ones kept.
import type { Call } from "../protocol.ts";
import { preview } from "./preview.ts";

const MOST_PER_FUNCTION = 10;
const MOST_CALLS = 300;

interface Frame {
  order: number;
  call: Call;
}

export class CallLog {
  #byFunction = new Map<number, Frame[]>();
  #running: Frame[] = [];
  #count = 0;

  enter(id: number, values: ArrayLike<unknown>): Frame {
    const depth = (this.#running.at(-1)?.call.depth ?? -1) + 1;
    const frame = {
      order: this.#count++,
      call: { function: id, depth, arguments: Array.from(values, preview) },
    };
    const frames = this.#byFunction.get(id) ?? [];
    this.#byFunction.set(id, [...frames.slice(1 - MOST_PER_FUNCTION), frame]);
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

  /** Hands over the calls in order, and starts afresh. If there are too many, each function keeps its latest. */
  take(): { calls: Call[]; callsTruncated: boolean } {
    const calls = [...this.#byFunction.values()]
      .flatMap((frames) => frames.map((frame, index) => ({ ...frame, age: frames.length - index })))
      .sort((a, b) => a.age - b.age || b.order - a.order)
      .slice(0, MOST_CALLS)
      .sort((a, b) => a.order - b.order)
      .map(({ call }) => call);
    const callsTruncated = calls.length < this.#count;
    [this.#byFunction, this.#running, this.#count] = [new Map(), [], 0];
    return { calls, callsTruncated };
  }
}
