// Remembers the source files that are read as text and not loaded, since tests may go on to evaluate them.
import fs from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { callSites, scriptPath } from "../node/call-sites.ts";
import { withRealFs } from "../node/real-fs.ts";
import { intercept } from "../runtime/intercept.ts";
import type { Instrumenter } from "./instrumenter.ts";

/** Compilers read every file of a project. A test evaluates what it has read last. */
const REMEMBERED = 50;
/** Shorter texts turn up in other code by chance. */
const SHORTEST = 20;
/** The recorder has fewer frames than this above whoever reads a file. */
const CALLER_DEPTH = 12;

const textOf = (file: string): string =>
  withRealFs(() =>
    fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, "utf8") : "",
  );

export class SourceReads {
  /** Oldest first. A text is fetched when it is first needed. */
  readonly #texts = new Map<string, string | undefined>();

  /** Which of the user's own files has read each one. */
  readonly #readers = new Map<string, string>();

  constructor(private readonly instrumenter: Instrumenter) {
    const note = (proceed: () => unknown, [path]: unknown[]): unknown => (this.#note(path), proceed());
    intercept(fs, "readFileSync", note);
    intercept(fs, "readFile", note);
    intercept(fs.promises, "readFile", note);
  }

  get isEmpty(): boolean {
    return [...this.#texts.keys()].every((file) => this.instrumenter.wasLoaded(file));
  }

  /** The files whose whole text is in some code. */
  within(code: string): string[] {
    return [...this.#texts.keys()].filter((file) => {
      if (this.instrumenter.wasLoaded(file)) return false;
      const text = this.#textOf(file);
      return text.length >= SHORTEST && code.includes(text);
    });
  }

  /** Files that were never loaded, and were read by code that evaluates text. V8 may long have forgotten them. */
  evaluated(): string[] {
    const evaluates = (reader: string): boolean => /\b(eval|Function)\)?\(/.test(textOf(reader));
    return [...this.#readers]
      .filter(([file, reader]) => !this.instrumenter.wasLoaded(file) && evaluates(reader))
      .map(([file]) => file);
  }

  #note(path: unknown): void {
    const name = path instanceof URL && path.protocol === "file:" ? fileURLToPath(path) : path;
    if (
      typeof name !== "string" ||
      this.#texts.has(resolve(name)) ||
      !this.instrumenter.isChosen(resolve(name))
    )
      return;
    this.#texts.set(resolve(name), undefined);
    const reader = callSites(CALLER_DEPTH)
      .map((site) => site.getFileName() ?? "")
      .find((file) => file !== __filename);
    const readerPath = reader && !reader.includes("node_modules") && scriptPath(reader);
    if (readerPath) this.#readers.set(resolve(name), readerPath);
    const [oldest = ""] = this.#texts.keys();
    if (this.#texts.size > REMEMBERED) this.#texts.delete(oldest);
  }

  #textOf(file: string): string {
    const text = this.#texts.get(file) ?? textOf(file).trim();
    this.#texts.set(file, text);
    return text;
  }
}
