// Instruments the modules that Vite serves to a browser, and traces places in them back to their sources.
import fs from "node:fs";
import { SourceMap, type SourceMapping } from "node:module";
import { dirname, join, normalize, resolve } from "node:path";
import { unescape } from "node:querystring";
import { fileURLToPath } from "node:url";
import type { Instrumenter } from "../hooks/instrumenter.ts";
import { hasInSourceTests, isOtherThanScript } from "../../runners/vitest/modules.ts";
import { FRAME_URL, isTestQuery, RECORDER_URL } from "./protocol.ts";

const INLINE_MAP = /\n\/\/# sourceMappingURL=data:[^,]*,(\S*)\s*$/;

export class ServedModules {
  /** By file. Each gives the map of the code as it was served. */
  readonly #maps = new Map<string, SourceMap | (() => string)>();

  constructor(
    /** Vite's root. */
    private readonly root: string,
    private readonly instrumenter: Instrumenter,
  ) {}

  rewrite({ pathname, search }: URL, code: string): string {
    const file = this.#fileAt(pathname);
    if (isOtherThanScript(search) || !fs.existsSync(file)) return code;
    if (isTestQuery(search) && !hasInSourceTests(file)) this.instrumenter.testFiles.add(file);
    const output = this.instrumenter.instrument(code, file);
    if (output) {
      this.#maps.set(file, () => fs.readFileSync(output.mapFile, "utf8"));
      // The module may be loaded by a worker, which has no recorder yet. An import is evaluated first.
      return `${output.code}\n;import "${RECORDER_URL}";`;
    }
    const map = file.includes("node_modules") ? undefined : INLINE_MAP.exec(code)?.[1];
    if (map) this.#maps.set(file, () => Buffer.from(map, "base64").toString());
    return code;
  }

  /** Turns the URLs of a stack trace into places in the original files. */
  correct(stack: string): string {
    return stack.replace(FRAME_URL, (_, path: string, _query, line: string, column: string) => {
      const place = this.original(this.#fileAt(path), Number(line), Number(column));
      return `${place.file}:${place.line}:${place.column}`;
    });
  }

  /** Lines and columns count from 1. With no column, the end of the line is meant. */
  original(file: string, line: number, column = 2 ** 30): { file: string; line: number; column: number } {
    let map = this.#maps.get(normalize(file));
    if (typeof map === "function") this.#maps.set(normalize(file), (map = new SourceMap(JSON.parse(map()))));
    const entry: Partial<SourceMapping> = map?.findEntry(line - 1, column - 1) ?? {};
    const { originalSource: source, originalLine = 0, originalColumn = 0 } = entry;
    if (!source) return { file, line, column };
    const path = source.startsWith("file:") ? fileURLToPath(source) : resolve(dirname(file), source);
    return { file: path, line: originalLine + 1, column: originalColumn + 1 };
  }

  /** Vite serves a file by its path from the root, or by its full path. */
  #fileAt(pathname: string): string {
    const path = unescape(pathname);
    const full = normalize(path.replace(/^\/@fs(\/(?=\w:))?/, ""));
    return fs.existsSync(join(this.root, path)) || !fs.existsSync(full) ? join(this.root, path) : full;
  }
}
