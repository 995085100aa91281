// Inserts text into code. It never deletes or adds a line, so line numbers stay true.
import type { Node } from "@babel/types";
import MagicString from "magic-string";
import { PROBE_END, PROBE_START } from "../probe-marks.ts";
import { endOf, startOf } from "./syntax.ts";

/**
 * The variables that probes use: the file's `FileProbes`, its initialiser and the current frame.
 * The writer puts the file's own prefix in place of the null character, which no probe has otherwise.
 */
export const PROBES = "\0";
export const INITIALISE = `${PROBES}i`;
export const FRAME = `${PROBES}f`;

/** Text to put at two offsets, around everything that is inserted between them. */
export interface Wrap {
  from: number;
  before: string;
  to: number;
  after: string;
}

export type AddWrap = (node: Node, wrap: Wrap) => void;

export function around(node: Node, before: string, after = ""): Wrap {
  return { from: startOf(node), before, to: endOf(node), after };
}

/** Wraps the statements of a block, which come after directives such as "use strict". */
export function inside(block: Node, before: string, after = ""): Wrap {
  const directive = "directives" in block ? block.directives.at(-1) : undefined;
  const from = directive ? endOf(directive) : startOf(block) + 1;
  return { from, before: directive ? `;${before}` : before, to: endOf(block) - 1, after };
}

/** Puts a statement first in the body of a loop, which need not be a block. */
export function atStartOf(body: Node, statement: string): Wrap {
  return body.type === "BlockStatement" ? inside(body, statement) : around(body, `{${statement}`, "}");
}

export class ProbeWriter {
  readonly output: MagicString;
  #pending = { at: 0, text: "" };

  /** Classic scripts share their top-level variables, so each file's have names of their own. */
  readonly #prefix: string;

  constructor(code: string, key: string) {
    this.#prefix = `$fl${parseInt(key.slice(0, 6), 16).toString(36)}`;
    this.output = new MagicString(code);
  }

  /** Applies wraps, the first outermost, around whatever `writeInner` inserts. */
  nest(wraps: Wrap[], writeInner: () => void): void {
    for (const { from, before } of wraps) this.#insert(from, before);
    writeInner();
    for (const { to, after } of wraps.toReversed()) this.#insert(to, after);
  }

  finish(): MagicString {
    const { at, text } = this.#pending;
    if (text) this.output.appendLeft(at, PROBE_START + text.replaceAll(PROBES, this.#prefix) + PROBE_END);
    this.#pending = { at, text: "" };
    return this.output;
  }

  #insert(at: number, text: string): void {
    if (!text) return;
    if (at !== this.#pending.at) this.finish();
    this.#pending = { at, text: this.#pending.text + text };
  }
}
