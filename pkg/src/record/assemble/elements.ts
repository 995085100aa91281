// Numbers the functions and statements of the whole run, and translates each thread's slots to those numbers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { SourceOutline, Span, ScriptManifest } from "../protocol.ts";
import type { JournalRecord } from "./journals.ts";

export type Element = Span & { file: string; name?: string; statements?: number };

/** Indexed by slot. A slot is in one of the two, or in neither if its file is left out. */
export interface SlotTable {
  functions: (number | undefined)[];
  statements: (number | undefined)[];
}

export class Elements {
  readonly functions: Element[] = [];
  readonly statements: Element[] = [];
  readonly sources = new Map<string, string>();
  readonly #manifests = new Map<string, ScriptManifest>();
  readonly #starts = new Map<string, { functions: number; statements: number }>();
  readonly #tables = new Map<JournalRecord, SlotTable>();

  constructor(journals: JournalRecord[], cacheFolder: string, isLeftOut: (source: SourceOutline) => boolean) {
    for (const key of new Set(journals.flatMap(({ scripts }) => scripts.map((script) => script.key)))) {
      this.#manifests.set(
        key,
        JSON.parse(readFileSync(join(cacheFolder, `${key}.json`), "utf8")) as ScriptManifest,
      );
    }
    const sources = [...this.#manifests.values()]
      .flat()
      .sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
    for (const source of sources) if (!this.sources.has(source.path) && !isLeftOut(source)) this.#add(source);
  }

  slotsOf(journal: JournalRecord): SlotTable {
    let table = this.#tables.get(journal);
    if (table) return table;
    this.#tables.set(journal, (table = { functions: [], statements: [] }));
    for (const source of journal.scripts.flatMap(({ key }) => this.#manifests.get(key) ?? [])) {
      // A file that was rewritten during the run keeps its first version only.
      const starts =
        this.sources.get(source.path) === source.text ? this.#starts.get(source.path) : undefined;
      for (const kind of ["functions", "statements"] as const) {
        for (let index = 0; index < source[kind].length; index++) {
          const id = starts && starts[kind] + index;
          table.functions.push(kind === "functions" ? id : undefined);
          table.statements.push(kind === "statements" ? id : undefined);
        }
      }
    }
    return table;
  }

  #add({ path: file, text, functions, statements }: SourceOutline): void {
    const first = this.functions.length;
    this.sources.set(file, text);
    this.#starts.set(file, { functions: first, statements: this.statements.length });
    const placed = (span: Span): Element => ({
      ...span,
      file,
      parent: span.parent === undefined ? undefined : first + span.parent,
    });
    for (const span of functions) this.functions.push({ ...placed(span), statements: 0 });
    for (const statement of statements.map(placed)) {
      this.statements.push(statement);
      const owner = this.functions[statement.parent ?? -1];
      if (owner) owner.statements = (owner.statements ?? 0) + 1;
    }
  }
}
