// What a source's top-level code defines: constants, tables and their entries, functions, imports and exports.
import type { Class, ExportNamedDeclaration, Node, TSEnumDeclaration } from "@babel/types";
import { endOf, isClass, isFunction, startOf, unwrapped } from "../../syntax/nodes.ts";
import { firstWhere, rangeOf, startPlace } from "../../syntax/places.ts";
import { boundNames } from "../../syntax/scopes.ts";
import { keyOf, literalKey, spelling } from "../../syntax/spelling.ts";
import { type Definition, EXPORTS, IMPORTED, type Reference, type Statements } from "../protocol.ts";
import { homeAt, type Outline } from "./outline.ts";
import type { References } from "./references.ts";

/** A larger table is one declaration, with no entries of its own. */
const MAX_ENTRIES = 5_000;
/** The key of an entry that no reference can name. */
const UNKNOWN_KEY = "[computed]";

/** One property, element or pair of a table. A spread has no key. */
interface Member {
  node: Node;
  key?: string;
  value: Node;
}

/** What `Object.freeze(table)` and the like return. */
function plain(wrapped: Node): Node {
  const node = unwrapped(wrapped);
  const keeps = node.type === "CallExpression" && /^Object\.(freeze|seal)$/.test(spelling(node.callee) ?? "");
  return keeps && node.arguments[0] ? plain(node.arguments[0]) : node;
}

function elementsOf(
  list: Node | undefined,
  member: (node: Node, index: number) => Omit<Member, "node">,
): Member[] | undefined {
  if (list?.type !== "ArrayExpression") return undefined;
  let shifted = false;
  return list.elements.flatMap((node, index): Member[] => {
    if (node?.type !== "SpreadElement") return node ? [{ node, ...member(node, shifted ? NaN : index) }] : [];
    shifted = true;
    return [{ node, value: node.argument }];
  });
}

/** The members of an object, array, `Map` or `Set` that is written out. */
function membersOf(node: Node): Member[] | undefined {
  if (node.type === "ObjectExpression") {
    return node.properties.map((part) => {
      if (part.type === "SpreadElement") return { node: part, value: part.argument };
      return {
        node: part,
        key: keyOf(part.key, part.computed) ?? UNKNOWN_KEY,
        value: "value" in part ? part.value : part,
      };
    });
  }
  if (node.type !== "NewExpression")
    return elementsOf(node, (value, index) => ({ key: String(index), value }));
  const kind = spelling(node.callee);
  if (kind !== "Map" && kind !== "Set") return undefined;
  return elementsOf(node.arguments[0] && unwrapped(node.arguments[0]), (item) => {
    const [key, value] = kind === "Map" && item.type === "ArrayExpression" ? item.elements : [item];
    return { key: (key && literalKey(key)) ?? UNKNOWN_KEY, value: value ?? item };
  });
}

const isCode = (node: Node): boolean => isFunction(node) || isClass(node);
const spansLines = ({ loc }: Node): boolean => loc?.start.line !== loc?.end.line;

export class Definitions {
  readonly list: Definition[] = [];
  readonly effects: Statements[] = [];
  /** Top-level names that stand for a value from elsewhere. */
  readonly #aliases = new Set<string>();

  constructor(
    private readonly outline: Outline,
    private readonly references: References,
  ) {
    for (const statement of outline.program.body) this.#statement(statement);
  }

  #statement(node: Node): void {
    if ("declare" in node && node.declare) return;
    switch (node.type) {
      case "ImportDeclaration":
        for (const part of node.specifiers) {
          const name =
            "imported" in part
              ? spelling(part.imported)
              : part.type === "ImportDefaultSpecifier" && "default";
          this.#alias([part.local.name], [IMPORTED + node.source.value, ...(name ? [name] : [])]);
        }
        return;
      case "TSImportEqualsDeclaration":
        if ("expression" in node.moduleReference)
          this.#alias([node.id.name], [IMPORTED + node.moduleReference.expression.value]);
        return;
      case "ExportAllDeclaration":
        return this.#alias([EXPORTS], [IMPORTED + node.source.value]);
      case "ExportNamedDeclaration":
        return this.#exports(node);
      case "ExportDefaultDeclaration": {
        const [name] = "id" in node.declaration ? boundNames(node.declaration.id) : [];
        if (name) this.#alias([EXPORTS, "default"], [name]);
        return this.#define(name ? [name] : [EXPORTS, "default"], node.declaration, node.declaration);
      }
      case "TSExportAssignment":
        return this.#define([EXPORTS], node.expression, node.expression);
      case "FunctionDeclaration":
      case "ClassDeclaration":
        return this.#define([node.id?.name ?? ""], node);
      case "TSEnumDeclaration":
        return this.#enum(node);
      case "VariableDeclaration":
        for (const { id, init } of node.declarations) if (init) this.#variable(id, init);
        return;
      default:
        if (node.type === "ExpressionStatement" && this.#assignment(unwrapped(node.expression), node)) return;
        this.effects.push(this.#statementsIn(node));
    }
  }

  #exports({ declaration, specifiers, source }: ExportNamedDeclaration): void {
    if (declaration) {
      this.#statement(declaration);
      const declared = declaration.type === "VariableDeclaration" ? declaration.declarations : [declaration];
      for (const name of declared.flatMap((part) => ("id" in part ? boundNames(part.id) : [])))
        this.#alias([EXPORTS, name], [name]);
    }
    for (const part of specifiers) {
      const path = [
        ...(source ? [IMPORTED + source.value] : []),
        ...("local" in part ? [spelling(part.local) ?? ""] : []),
      ];
      this.#alias([EXPORTS, spelling(part.exported) ?? ""], path as Reference);
    }
  }

  #variable(id: Node, init: Node): void {
    if (id.type === "Identifier") return this.#define([id.name], init, init);
    const whole = this.references.of(init);
    if (whole && id.type === "ObjectPattern") {
      for (const part of id.properties) {
        const key = "key" in part ? keyOf(part.key, part.computed) : undefined;
        for (const name of boundNames(part)) this.#alias([name], key === undefined ? whole : [...whole, key]);
      }
    } else {
      // The names share one declaration, under a root that no code can mention.
      const shared: Reference = [`{ ${boundNames(id).join(", ")} }`];
      this.#define(shared, init, init);
      for (const name of boundNames(id)) this.#alias([name], shared);
    }
  }

  /** Handles `a.b = value` and `map.set("key", value)`. Altering another module's value is left as an effect. */
  #assignment(node: Node, statement: Node): boolean {
    let target: Reference | undefined;
    let value: Node | undefined;
    if (node.type === "AssignmentExpression" && node.operator === "=") {
      [target, value] = [this.references.of(node.left), node.right];
    } else if (node.type === "CallExpression" && node.arguments.length === 2) {
      const [method, key] = [this.references.of(node.callee), literalKey(node.arguments[0] as Node)];
      if (method && method.length > 1 && method.at(-1) === "set" && key !== undefined)
        [target, value] = [[...method.slice(0, -1), key] as string[] as Reference, node.arguments[1]];
    }
    if (
      !target ||
      !value ||
      target[0].startsWith(IMPORTED) ||
      (target.length > 1 && this.#aliases.has(target[0]))
    )
      return false;
    this.#define(target, value, statement);
    return true;
  }

  #enum(node: TSEnumDeclaration): void {
    const target: Reference = [node.id.name];
    this.list.push({ target, declaration: this.#declaration(target, node, "declaration") });
    for (const member of node.members) {
      const own: Reference = [...target, spelling(member.id) ?? UNKNOWN_KEY];
      const declaration = spansLines(node) ? this.#declaration(own, member, "entry") : undefined;
      this.list.push({ target: own, declaration, uses: this.#uses(member) });
    }
  }

  /** If the value is data, `shown` is the code that is blamed for it. */
  #define(
    target: Reference,
    wrapped: Node,
    shown?: Node,
    kind: "declaration" | "entry" = "declaration",
  ): void {
    const node = plain(wrapped);
    if (node.type === "AssignmentExpression" && node.operator === "=") {
      const other = this.references.of(node.left);
      if (other && other.join() !== target.join()) this.list.push({ target: other, alias: target });
      return this.#define(target, node.right, shown, kind);
    }
    if (isCode(node)) {
      this.list.push({ target, code: this.#statementsIn(node) });
      if (isClass(node)) this.#classMembers(target, node);
      return;
    }
    const alias = this.references.of(node);
    const members = alias ? undefined : membersOf(node);
    const isExported = target[0] === EXPORTS;
    const onlyPassesOn = alias
      ? alias[0].startsWith(IMPORTED) || alias[0] === EXPORTS || (isExported && kind === "declaration")
      : !!members &&
        ((isExported && target.length === 1) ||
          (members.length > 0 && members.every(({ value }) => isCode(value))));
    const declaration = shown && !onlyPassesOn ? this.#declaration(target, shown, kind) : undefined;
    if (alias) return this.#alias(target, alias, declaration);
    if (!members || members.length > MAX_ENTRIES) {
      const [uses, callbacks] = [this.#uses(node), this.#statementsIn(node, 1)];
      const hasCallbacks = callbacks[0] < callbacks[1];
      if (declaration || uses || hasCallbacks)
        this.list.push({ target, declaration, uses, callbacks: hasCallbacks ? callbacks : undefined });
      return;
    }
    if (declaration) this.list.push({ target, declaration });
    // A suspect is a line, so a table on one line needs no entries.
    const standAlone = !!shown && onlyPassesOn;
    for (const { node: member, key, value } of members) {
      if (key === undefined) this.#define(target, value);
      else
        this.#define(
          [...target, key],
          value,
          standAlone || spansLines(node) ? member : undefined,
          standAlone ? "declaration" : "entry",
        );
      const keyUses =
        "computed" in member && member.computed && "key" in member ? this.#uses(member.key) : undefined;
      if (keyUses) this.list.push({ target, uses: keyUses });
    }
  }

  #classMembers(target: Reference, node: Class): void {
    const parent = node.superClass && this.references.of(node.superClass);
    if (parent) this.list.push({ target, alias: parent });
    for (const member of node.body.body) {
      if (member.type === "StaticBlock") this.effects.push(this.#statementsIn(member));
      if (!("key" in member)) continue;
      const own: Reference = [
        ...target,
        keyOf(member.key, "computed" in member && member.computed) ?? UNKNOWN_KEY,
      ];
      if (isFunction(member)) this.#define(own, member);
      else if (member.static && "value" in member && member.value)
        this.#define(own, member.value, member.value);
    }
  }

  #alias(target: Reference, alias: Reference, declaration?: Definition["declaration"]): void {
    if (
      target.length === 1 &&
      target[0] !== EXPORTS &&
      !this.list.at(-1)?.target.every((part) => part === target[0])
    )
      this.#aliases.add(target[0]);
    this.list.push({ target, alias, declaration });
  }

  #declaration(
    [root, ...keys]: Reference,
    node: Node,
    kind: "declaration" | "entry",
  ): Definition["declaration"] {
    const name = (root === EXPORTS && keys.length > 0 ? keys : [root, ...keys]).join(".");
    return { name, kind, ...rangeOf(node) };
  }

  /** The references in some top-level code, but not in the functions inside it. */
  #uses(node: Node): Reference[] | undefined {
    const { mentions } = this.references;
    const indexAt = (offset: number): number =>
      firstWhere(mentions, (mention) => startOf(mention.node) >= offset);
    const own = mentions
      .slice(indexAt(startOf(node)), indexAt(endOf(node)))
      .filter((mention) => !homeAt(this.outline, startPlace(mention.node)).function);
    return own.length > 0 ? own.map(({ reference }) => reference) : undefined;
  }

  /** `skip` leaves out the statements that start with the node, such as the one that it is. */
  #statementsIn(node: Node, skip = 0): Statements {
    const indexAt = (offset: number): number =>
      firstWhere(this.outline.statements, ({ path }) => startOf(path.node) >= offset);
    return [indexAt(startOf(node) + skip), indexAt(endOf(node))];
  }
}
