// Which top-level declarations a test read. It reads what the code that it ran mentions, and what that was made from.
import type { ElementRecord } from "../../../generated/engine.js";
import type { Accesses, Definition, Reference, Statements, TableKey } from "../protocol.ts";
import type { Range } from "../../syntax/places.ts";
import type { Elements, Source } from "./elements.ts";
import { type Value, Values } from "./values.ts";

/** Something that can be read, and what reading it reads in turn. */
class Readable {
  /** The last row that reached it. */
  reachedBy = 0;
  #next?: Readable[];

  constructor(
    private readonly findNext: () => Readable[],
    readonly declaration?: number,
  ) {}

  get next(): Readable[] {
    return (this.#next ??= [...new Set(this.findNext())]);
  }
}

/** Which statements ran, by id. Asked only of a project that has code to build its values. */
export interface Timing {
  ranOutsideTests(statement: number): boolean;
  ranInTests(statement: number): boolean;
}

export interface Ran {
  functions: number[];
  statements: number[];
  lookups: { id: number; keys: TableKey[] }[];
}

function cached<Key, Item>(cache: Map<Key, Item>, key: Key, create: () => Item): Item {
  let item = cache.get(key);
  if (item === undefined) cache.set(key, (item = create()));
  return item;
}

export class Reads {
  /** Complete once every row has been read, since load-time code is added as it is reached. */
  readonly declarations: ElementRecord[] = [];
  readonly #values: Values;
  readonly #ids = new Map<Definition, number>();
  /** Keyed by a definition, a statement, a value or a list of statements. */
  readonly #readables = new Map<object, Readable>();
  readonly #wholes = { reading: new Map<Value, Readable>(), building: new Map<Value, Readable>() };
  readonly #references = new Map<string, Readable>();
  /** The top-level code that alters each value. */
  readonly #alterations = new Map<Value, Readable[]>();
  /** By id, for those that mention a top-level value. */
  readonly #readers = { functions: [] as Readable[], statements: [] as Readable[] };
  #rows = 0;

  constructor(
    private readonly elements: Elements,
    private readonly timing: Timing,
  ) {
    this.#values = new Values(elements.sources);
    for (const source of elements.sources.values()) {
      for (const definition of source.definitions) {
        if (definition.declaration) this.#ids.set(definition, this.#declare(source, definition.declaration));
      }
      for (const effect of source.effects) this.#noteEffect(source, effect);
      for (const list of ["functions", "statements"] as const) {
        source[list].forEach(({ reads }, index) => {
          if (!reads) return;
          const reader = new Readable(() =>
            reads.map((reference) => this.#reference(source, reference, false)),
          );
          this.#readers[list][source.ids[list][index] as number] = reader;
        });
      }
    }
  }

  /** The ids of the declarations that one row read, ascending. */
  of(ran: Ran): number[] {
    const row = ++this.#rows;
    const reached: Readable[] = [];
    const reach = (readable?: Readable): void => {
      if (!readable || readable.reachedBy === row) return;
      readable.reachedBy = row;
      reached.push(readable);
    };
    for (const id of ran.functions) reach(this.#readers.functions[id]);
    for (const id of ran.statements) reach(this.#readers.statements[id]);
    for (const { id, keys } of ran.lookups) {
      const { source, table } = this.elements.lookups[id] as Elements["lookups"][0];
      for (const key of keys)
        reach(this.#reference(source, key === null ? table : [...table, String(key)], false));
    }
    const ids: number[] = [];
    for (const { declaration, next } of reached) {
      if (declaration !== undefined) ids.push(declaration);
      for (const readable of next) reach(readable);
    }
    return ids.sort((a, b) => a - b);
  }

  #declare(
    { path }: Source,
    { name, kind, line, column, endLine, endColumn }: Range & ElementRecord,
  ): number {
    return this.declarations.push({ name, file: path, line, column, endLine, endColumn, kind }) - 1;
  }

  /** Load-time code that is `building` a value depends on the functions that it mentions too. */
  #reference(source: Source, reference: Reference, building: boolean): Readable {
    const find = (): Readable[] =>
      this.#values.follow(source, reference).flatMap(({ value, rest }) => {
        // A property that is not written out, such as `length`, depends on all that are.
        const isWhole = rest && (rest.length === 0 || value.isData || (building && value.isCode));
        return [...this.#origins(value, true), ...(isWhole ? [this.#whole(value, building)] : [])];
      });
    return cached(
      this.#references,
      `${building}\n${source.path}\n${reference.join("\n")}`,
      () => new Readable(find),
    );
  }

  /** The code that made or altered a value. An entry counts only if it was `picked` by its key. */
  #origins(value: Value, picked: boolean): Readable[] {
    const { source } = value;
    const origins = value.definitions.flatMap((definition): Readable[] => {
      const { declaration, uses = [], callbacks } = definition;
      const inputs = uses.map((reference) => this.#reference(source, reference, true));
      if (callbacks) inputs.push(this.#code(source, callbacks, value));
      if (!declaration || (declaration.kind === "entry" && !picked)) return inputs;
      return [
        cached(this.#readables, definition, () => new Readable(() => [], this.#ids.get(definition))),
        ...inputs,
      ];
    });
    return [...origins, ...(this.#alterations.get(value) ?? [])];
  }

  #whole(whole: Value, building: boolean): Readable {
    const parts = (value: Value): Readable[] => [
      ...value.definitions.flatMap(({ alias, code }) => {
        if (alias) return [this.#reference(value.source, alias, building)];
        return code && building ? [this.#code(value.source, code, value)] : [];
      }),
      // Calling a function or class does not read its properties.
      ...(value.isCode ? [] : [...value.members.values()]).flatMap((member) => [
        ...this.#origins(member, false),
        ...parts(member),
      ]),
    ];
    return cached(
      this.#wholes[building ? "building" : "reading"],
      whole,
      () => new Readable(() => parts(whole)),
    );
  }

  /** The statements of some code that ran as modules loaded. */
  #loadTime(source: Source, [from, to]: Statements): number[] {
    const indexes = Array.from({ length: to - from }, (_, offset) => from + offset);
    return indexes.filter((index) => this.timing.ranOutsideTests(source.ids.statements[index] as number));
  }

  /** A statement that tests run has their coverage already, so only the rest become declarations. */
  #code(source: Source, code: Statements, value: Value): Readable {
    const statement = (index: number): Readable => {
      const span = source.statements[index] as Source["statements"][0];
      return cached(this.#readables, span, () => {
        const owner = source.functions[span.parent ?? -1];
        const isDeclaration = !owner || !this.timing.ranInTests(source.ids.statements[index] as number);
        const id = isDeclaration
          ? this.#declare(source, { ...span, name: owner?.name ?? value.name, kind: "declaration" })
          : undefined;
        return new Readable(
          () => mentionsOf(span).map((reference) => this.#reference(source, reference, true)),
          id,
        );
      });
    };
    return cached(
      this.#readables,
      code,
      () => new Readable(() => this.#loadTime(source, code).map(statement)),
    );
  }

  /** Attaches top-level code to the data that it alters, itself or through the functions that it calls. */
  #noteEffect(source: Source, effect: Statements): void {
    const altered = new Set<Value>();
    const called = new Map([[effect, source]]);
    for (const [code, home] of called) {
      for (const index of this.#loadTime(home, code)) {
        const { reads = [], writes = [] } = home.statements[index] as Accesses;
        for (const { value, rest } of writes.flatMap((reference) => this.#values.follow(home, reference))) {
          if (!rest || value.isCode) continue;
          if (value.isData) altered.add(value);
          else if (!value.definitions.some(({ alias }) => alias))
            altered.add(rest[0] === undefined || value.members.size === 0 ? value : value.member(rest[0]));
        }
        for (const { value, rest } of reads.flatMap((reference) => this.#values.follow(home, reference))) {
          if (rest)
            for (const definition of value.definitions)
              if (definition.code) called.set(definition.code, value.source);
        }
      }
    }
    for (const value of altered)
      cached(this.#alterations, value, () => []).push(this.#code(source, effect, value));
  }
}

const mentionsOf = ({ reads = [], searches = [] }: Accesses): Reference[] => [...reads, ...searches];
