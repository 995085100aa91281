// The top-level values of all recorded sources, and what a reference leads to, across imports too.
import { type Definition, EXPORTS, IMPORTED, type Reference } from "../protocol.ts";
import type { Source } from "./elements.ts";
import { Modules } from "./modules.ts";

/** An alias such as `a = a.next` would lengthen a reference without end. */
const MAX_KEYS = 16;

/** What a top-level name holds, or one of its properties. */
export class Value {
  readonly members = new Map<string, Value>();
  readonly definitions: Definition[] = [];

  constructor(
    readonly source: Source,
    readonly name: string,
  ) {}

  member(key: string): Value {
    let member = this.members.get(key);
    if (!member) this.members.set(key, (member = new Value(this.source, key)));
    return member;
  }

  get isCode(): boolean {
    return this.definitions.some(({ code }) => code);
  }

  get isData(): boolean {
    return this.definitions.some(({ declaration, uses }) => declaration ?? uses);
  }
}

/** A value that a reference passes through, and the keys that are left over if it ends there. */
export interface Step {
  value: Value;
  rest?: string[];
}

export class Values {
  /** The top-level names of each source, as the members of one value. */
  readonly #scopes = new Map<string, Value>();
  readonly #modules: Modules;

  constructor(sources: Map<string, Source>) {
    this.#modules = new Modules(sources.keys());
    for (const source of sources.values()) {
      const scope = new Value(source, "");
      this.#scopes.set(source.path, scope);
      for (const definition of source.definitions)
        definition.target.reduce((value, key) => value.member(key), scope).definitions.push(definition);
    }
  }

  follow(source: Source, reference: Reference): Step[] {
    const steps: Step[] = [];
    const seen = new Map<Value, Set<string>>();
    const start = (from: Source, [root, ...keys]: Reference): void => {
      const value = this.#root(from, root);
      if (!value || keys.length > MAX_KEYS) return;
      const walked = seen.get(value) ?? new Set();
      if (walked.has(keys.join())) return;
      seen.set(value, walked.add(keys.join()));
      // The default export of a CommonJS module is the whole of its exports.
      const isWhole = root.startsWith(IMPORTED) && keys[0] === "default" && !value.members.has("default");
      walk(value, isWhole ? keys.slice(1) : keys);
    };
    const walk = (value: Value, keys: string[]): void => {
      const member = keys[0] === undefined ? undefined : value.members.get(keys[0]);
      steps.push({ value, rest: member ? undefined : keys });
      if (member) return walk(member, keys.slice(1));
      for (const { alias } of value.definitions) if (alias) start(value.source, [...alias, ...keys]);
    };
    start(source, reference);
    return steps;
  }

  #root({ path }: Source, root: string): Value | undefined {
    if (!root.startsWith(IMPORTED)) return this.#scopes.get(path)?.member(root);
    return this.#scopes.get(this.#modules.resolve(root.slice(IMPORTED.length), path) ?? "")?.member(EXPORTS);
  }
}
