// The questions that experiments ask of the recorded run.
import { isMaskOf } from "../secrets/index.ts";
import type { Element, LayerKind, Span } from "../../generated/engine.js";
import type { Run } from "../api/run.ts";
import type { Test } from "./lab/result.ts";
import { readText } from "./source-text.ts";

export interface Suspect {
  file: string;
  line: number;
  endLine: number;
}

/** Failing tests that seem to have one cause, and its suspects, likeliest first. */
export interface Diagnosis {
  tests: Test[];
  suspects: Suspect[];
}

export type Located = Element & Span & { id: number };

const MOST_SUSPECTS = 150;

const isBefore = (line: number, column: number, otherLine: number, otherColumn: number): boolean =>
  (line - otherLine || column - otherColumn) <= 0;

export const contains = (outer: Span, inner: Span): boolean =>
  isBefore(outer.line, outer.column, inner.line, inner.column) &&
  isBefore(inner.endLine, inner.endColumn, outer.endLine, outer.endColumn);

export const sharesLines = (a: Suspect, b: Suspect): boolean =>
  a.file === b.file && a.line <= b.endLine && b.line <= a.endLine;

export class Suite {
  /** Those that ran, in the order of the run. */
  readonly tests: Test[];
  readonly failing: Test[];
  readonly passing: Test[];
  readonly #byId: Map<number, Test>;
  readonly #layers = new Map<LayerKind, Map<string, Located[]>>();
  readonly #texts = new Map<string, string | undefined>();

  constructor(
    readonly run: Run,
    readonly root: string,
  ) {
    const all = run.tests();
    this.tests = all
      .filter(({ outcome }) => outcome !== "skipped")
      .map(({ id, name, file, hook, outcome, error }) => ({
        id,
        name,
        file: file ?? "",
        hook,
        error: outcome === "failed" ? (error?.message ?? "") : undefined,
      }));
    this.#byId = new Map(this.tests.map((test) => [test.id, test]));
    this.failing = this.tests.filter(({ id }) => all[id]?.role === "failing");
    this.passing = this.tests.filter(({ id }) => all[id]?.role === "passing");
  }

  withIds(ids: Iterable<number>): Test[] {
    return [...new Set(ids)].flatMap((id) => this.#byId.get(id) ?? []);
  }

  /** A file's text today. There is none if it can't be read, or is no longer what was recorded. */
  text(file: string): string | undefined {
    if (!this.#texts.has(file)) {
      const [text, recorded] = [readText(this.root, file), this.run.source(file)];
      const plain = (source?: string): string | undefined => source?.replace(/^\uFEFF/, "");
      this.#texts.set(
        file,
        recorded === undefined || isMaskOf(plain(recorded) ?? "", plain(text) ?? "") ? text : undefined,
      );
    }
    return this.#texts.get(file);
  }

  diagnoses(): Diagnosis[] {
    return this.run.diagnose({ top: MOST_SUSPECTS }).diagnoses.map(({ tests, suspects }) => ({
      tests: this.withIds(tests.map(({ id }) => id)),
      suspects: suspects.flatMap(({ file, line, endLine }) =>
        file && line ? { file, line, endLine: endLine ?? line } : [],
      ),
    }));
  }

  /** A file's elements, outer before inner. */
  elements(layer: LayerKind, file: string): Located[] {
    let files = this.#layers.get(layer);
    if (!files) {
      this.#layers.set(layer, (files = new Map<string, Located[]>()));
      for (const [id, element] of this.run.layer(layer).entries()) {
        const path = element.file ?? "";
        if (!files.has(path)) files.set(path, []);
        files.get(path)?.push({ ...element, id } as Located);
      }
    }
    return files.get(file) ?? [];
  }

  /** The innermost element of a layer around a place. */
  around(layer: LayerKind, place: Span): Located | undefined {
    return this.elements(layer, place.file).findLast((element) => contains(element, place));
  }

  /** The tests that reach a place. Code that runs while modules load may matter to any test. */
  reaching(place: Span): { failing: number[]; passing: number[]; atLoad: boolean } {
    const [statement, inFunction] = [this.around("statements", place), this.around("functions", place)];
    if (inFunction) {
      const isOwn = statement?.parent === inFunction.id;
      return this.run.covering(isOwn ? "statements" : "functions", isOwn ? statement.id : inFunction.id);
    }
    const covering = (["functions", "declarations"] as const).flatMap((layer) =>
      this.elements(layer, place.file)
        .filter((element) => sharesLines(element, place))
        .map(({ id }) => this.run.covering(layer, id)),
    );
    return {
      failing: covering.flatMap(({ failing }) => failing),
      passing: covering.flatMap(({ passing }) => passing),
      atLoad: true,
    };
  }
}
