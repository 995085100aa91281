// Keeps the calls of watched functions, with previews of their values.
import { types } from "node:util";
import type { Call } from "../../../generated/engine.js";
import { byTurns, kindOfValue } from "../thinning.ts";
import { LONGEST_PREVIEW, preview } from "./preview.ts";

export const MOST_CALLS = 1000;
/** Thinning takes time, so it waits until this many calls have piled up. */
const THIN_AT = 8 * MOST_CALLS;

interface Frame {
  order: number;
  caller?: Frame;
  call: Call;
  /** The properties that the function reads. */
  first: string[];
  /** For a generator: how many values it has yielded, and the first of them. */
  yielded?: { count: number; shown: string[] };
}

/** Takes calls by turns from each function and kind of outcome, each with the calls that led to it. */
function thinned(frames: Frame[]): Frame[] {
  const kindOf = ({ call }: Frame): string => `${call.function} ${kindOfValue(call.result ?? "threw")}`;
  const kept = new Set<Frame>();
  for (const frame of byTurns(frames, kindOf)) {
    const chain: Frame[] = [];
    for (let link: Frame | undefined = frame; link && !kept.has(link); link = link.caller) chain.push(link);
    // The outermost come first, so that a very deep stack is cut off at its inner end.
    for (const link of chain.reverse().slice(0, MOST_CALLS - kept.size)) kept.add(link);
    if (kept.size === MOST_CALLS) break;
  }
  return [...kept].sort((a, b) => a.order - b.order);
}

/** Puts each call under its caller, however much began while that one waited. */
function nested(frames: Frame[]): Call[] {
  const within = new Map<Frame | undefined, Frame[]>([undefined, ...frames].map((frame) => [frame, []]));
  // A caller may have begun before the test did.
  for (const frame of frames) (within.get(frame.caller) ?? within.get(undefined))?.push(frame);
  const callsIn = (caller: Frame | undefined, depth: number): Call[] =>
    (within.get(caller) ?? []).flatMap((frame) => [{ ...frame.call, depth }, ...callsIn(frame, depth + 1)]);
  return callsIn(undefined, 0);
}

function describeYields({ count, shown }: NonNullable<Frame["yielded"]>): string {
  const more = count > shown.length ? [`...${count - shown.length} more`] : [];
  return `yields ${[...shown, ...more].join(", ") || "nothing"}`;
}

export class CallLog {
  #frames: Frame[] = [];
  #running: Frame[] = [];
  #count = 0;
  /** A function that has just paused for a generator, whose body starts only now. */
  #iterating?: Frame;

  /** `names` are those of the parameters. */
  enter(
    id: number,
    values: ArrayLike<unknown>,
    names: string[],
    first: string[],
    isGenerator: boolean,
  ): Frame {
    const given = Array.from(values, (value, at) => preview(value, { name: names[at], first }));
    // An arrow function can't tell these from arguments that were left out.
    while (Array.isArray(values) && given.at(-1) === "undefined") given.pop();
    const frame: Frame = {
      ...{ order: this.#count++, caller: this.#iterating ?? this.#running.at(-1), first },
      call: { function: id, depth: 0, arguments: given },
      yielded: isGenerator ? { count: 0, shown: [] } : undefined,
    };
    if (this.#frames.push(frame) >= THIN_AT) this.#frames = thinned(this.#frames);
    return this.resume(frame, frame);
  }

  returns<T>({ call, first }: Frame, value: T): T {
    call.result = preview(value, { first });
    return value;
  }

  yields<T>(frame: Frame, value: T): T {
    const { yielded, first } = frame;
    if (yielded) {
      const isComplete = yielded.count++ === yielded.shown.length;
      const shown = isComplete && [...yielded.shown, preview(value, { first })];
      if (shown && describeYields({ count: 1e6, shown }).length <= LONGEST_PREVIEW) yielded.shown = shown;
      frame.call.result = describeYields(yielded);
    }
    return this.pause(frame, value);
  }

  /** What `yield*` passes on does not go through the function, so it is not known. */
  delegates<T>(frame: Frame, value: T): T {
    [frame.yielded, frame.call.result] = [undefined, "Generator"];
    return this.iterates(frame, value);
  }

  iterates<T>(frame: Frame, value: T): T {
    if (types.isGeneratorObject(value)) this.#iterating = frame;
    return this.pause(frame, value);
  }

  throws<T>({ call }: Frame, error: T): T {
    delete call.result;
    call.threw = preview(error);
    return error;
  }

  leave(frame: Frame): void {
    if (!frame.call.threw) frame.call.result ??= frame.yielded ? describeYields(frame.yielded) : "undefined";
    this.pause(frame, undefined);
  }

  /** While a function waits, what runs is not within it. */
  pause<T>(frame: Frame, value: T): T {
    const at = this.#running.lastIndexOf(frame);
    if (at >= 0) this.#running.splice(at, 1);
    return value;
  }

  resume<T>(frame: Frame, value: T): T {
    this.#iterating = undefined;
    if (this.#running.at(-1) !== frame) this.#running.push(frame);
    return value;
  }

  /** Hands over the calls, and starts afresh. */
  take(): { calls: Call[]; callsTruncated: boolean } {
    const callsTruncated = this.#count > MOST_CALLS;
    const calls = nested(callsTruncated ? thinned(this.#frames) : this.#frames);
    [this.#frames, this.#running, this.#count] = [[], [], 0];
    return { calls, callsTruncated };
  }
}
