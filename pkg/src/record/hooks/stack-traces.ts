// Puts the frames of recorded errors back where the author would look for them.
import fs from "node:fs";
import { SourceMap, type SourceMapping } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { columnWithoutProbes } from "../probe-marks.ts";
import { withRealFs } from "../node/real-fs.ts";

const FRAME_PLACE = /(?<=^ +at (?:.*\(|(?!.*\()(?:async |(?!async ))))([^(\n]+):(\d+):(\d+)(?=\)?$)/gm;

const pathOf = (place: string): string => (place.startsWith("file:///") ? fileURLToPath(place) : place);

export class StackTraces {
  readonly #corrections = new Map<string, (line: number, column: number) => string | undefined>();

  constructor(private readonly root: string) {}

  /** For a file that runs with no source map, where probes count as columns. */
  noteUnmapped(file: string, code: string): void {
    this.#corrections.set(
      file,
      (line, column) => `${file}:${line}:${columnWithoutProbes(code, line, column)}`,
    );
  }

  /** For a built file. If a frame still names it, nothing has applied its source map. */
  noteBuilt(file: string, mapFile: string): void {
    let map: SourceMap | undefined;
    this.#corrections.set(file, (line, column) => {
      map ??= new SourceMap(JSON.parse(withRealFs(() => fs.readFileSync(mapFile, "utf8"))));
      const entry: Partial<SourceMapping> = map.findEntry(line - 1, column - 1);
      const { originalSource, originalLine = 0, originalColumn = 0 } = entry;
      return originalSource && `${pathOf(originalSource)}:${originalLine + 1}:${originalColumn + 1}`;
    });
  }

  correct(stack: string): string {
    return stack.replace(FRAME_PLACE, (frame, place: string, line: string, column: string) => {
      // Mocha makes paths relative.
      const correction = this.#corrections.get(resolve(this.root, pathOf(place)));
      return correction?.(Number(line), Number(column)) ?? frame;
    });
  }
}
