// Numbers the functions, statements and branch arms of the whole run, and translates each thread's slots to them.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ElementRecord } from "../../../generated/engine.js";
import { COUNTED, type Reference, type ScriptManifest, type SourceOutline, type Span } from "../protocol.ts";
import type { JournalRecord } from "./journals.ts";

export type Counted = (typeof COUNTED)[number];

/** A recorded source, with the run's id for each item of its lists. */
export interface Source extends SourceOutline {
  ids: Record<Counted, number[]>;
}

export const NO_ID = -1;

/** What each of a thread's slots counts. It has `NO_ID` if its file is left out. */
export class SlotTable {
  readonly lists: Counted[] = [];
  readonly ids: number[] = [];
  /** For a function's slot, the statement that it counts too. */
  readonly openings: number[] = [];

  idIn(list: Counted, slot: number): number | undefined {
    const id =
      this.lists[slot] === list ? this.ids[slot] : list === "statements" ? this.openings[slot] : NO_ID;
    return id === NO_ID ? undefined : id;
  }
}

function readManifest(key: string, folders: string[]): ScriptManifest {
  const paths = folders.map((folder) => join(folder, `${key}.json`));
  return JSON.parse(readFileSync(paths.find(existsSync) ?? (paths[0] as string), "utf8")) as ScriptManifest;
}

export class Elements {
  readonly functions: ElementRecord[] = [];
  readonly statements: ElementRecord[] = [];
  readonly branches: ElementRecord[] = [];
  readonly lookups: { source: Source; table: Reference }[] = [];
  /** By path. */
  readonly sources = new Map<string, Source>();
  readonly #manifests = new Map<string, ScriptManifest>();
  readonly #tables = new Map<JournalRecord, SlotTable>();

  /** A script's manifest is in the first of `folders` that has it. */
  constructor(journals: JournalRecord[], folders: string[], isLeftOut: (source: SourceOutline) => boolean) {
    for (const key of new Set(journals.flatMap(({ scripts }) => scripts.map((script) => script.key))))
      this.#manifests.set(key, readManifest(key, folders));
    const sources = [...this.#manifests.values()]
      .flat()
      .sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
    for (const source of sources) if (!this.sources.has(source.path) && !isLeftOut(source)) this.#add(source);
  }

  slotsOf(journal: JournalRecord): SlotTable {
    let table = this.#tables.get(journal);
    if (table) return table;
    this.#tables.set(journal, (table = new SlotTable()));
    for (const outline of journal.scripts.flatMap(({ key }) => this.#manifests.get(key) ?? [])) {
      // A file that was rewritten during the run keeps its first version only.
      const source = this.sources.get(outline.path);
      const ids = source?.text === outline.text ? source.ids : undefined;
      for (const list of COUNTED) {
        for (let index = 0; index < outline[list].length; index++) {
          const opening = list === "functions" ? outline.functions[index]?.opensWith : undefined;
          table.openings.push(ids?.statements[opening ?? -1] ?? NO_ID);
          table.lists.push(list);
          table.ids.push(ids?.[list][index] ?? NO_ID);
        }
      }
    }
    return table;
  }

  #add(outline: SourceOutline): void {
    const { path: file, functions, statements, branches, lookups } = outline;
    const first = this.functions.length;
    const record = (span: Span, name?: string, kind?: ElementRecord["kind"]): ElementRecord => {
      const { line, column, endLine, endColumn } = span;
      const parent = span.parent === undefined ? undefined : first + span.parent;
      return { name, file, line, column, endLine, endColumn, parent, kind };
    };
    const source = { ...outline, ids: {} as Source["ids"] };
    source.ids = {
      functions: functions.map(
        (span) => this.functions.push({ ...record(span, span.name), statements: 0 }) - 1,
      ),
      statements: statements.map((span) => this.statements.push(record(span)) - 1),
      branches: branches.map((arm) =>
        arm.counted ? this.branches.push(record(arm, undefined, arm.kind)) - 1 : NO_ID,
      ),
      lookups: lookups.map((table) => this.lookups.push({ source, table }) - 1),
    };
    this.sources.set(file, source);
    for (const { parent } of statements) {
      const owner = parent === undefined ? undefined : this.functions[first + parent];
      if (owner) owner.statements = (owner.statements ?? 0) + 1;
    }
  }
}
