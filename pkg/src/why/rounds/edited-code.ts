/** Compares two versions of a file as syntax trees, so that comments and layout make no difference. */
import type { Node, Statement } from "@babel/types";
import { endOf, type FunctionNode, isFunction, startOf } from "../../syntax/nodes.ts";
import { parseSource } from "../../syntax/parse.ts";

/** A piece of code without the insides of the functions that it holds. */
interface OwnCode {
  shape: string;
  names: Set<string>;
  functions: FunctionNode[];
}

interface TopLevelStatement extends OwnCode {
  text: string;
  /** The name that it defines, if running it does nothing else. */
  defines?: string;
}

/** What an edit reaches within one file. */
export interface Reach {
  /** Functions of the earlier version that may now behave differently. */
  functions: FunctionNode[];
  /** Top-level names that may now stand for something else. */
  names: string[];
}

const NOT_SYNTAX = new Set(["start", "end", "loc", "extra"]);
const HAS_EFFECTS = /"type":"(Call|OptionalCall|New|TaggedTemplate|Await|Assignment|Update|Class)Expression"/;
const IMPORT_OR_EXPORT_LIST =
  /^(import\s[\w$\s,]*|export\s*|module\.exports\s*=\s*)\{|^(const|let|var)\s*\{[^}]*\}\s*=\s*require\(/;

function ownCode(code: Node | Node[]): OwnCode {
  const names = new Set<string>();
  const functions: FunctionNode[] = [];
  const shape = JSON.stringify(code, (key, value: Node | null) => {
    if (NOT_SYNTAX.has(key)) return undefined;
    if (value?.type === "Identifier" || value?.type === "JSXIdentifier") names.add(value.name);
    if (!value?.type || !isFunction(value)) return value;
    functions.push(value);
    // Code that never calls a function can still read how many parameters it has.
    return { ...value, body: undefined, params: value.params.map(({ type }) => type) };
  });
  return { shape, names, functions };
}

const inside = ({ params, body }: FunctionNode): OwnCode => ownCode([...params, body]);

function definedName(statement: Statement, shape: string): string | undefined {
  const node = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
  if (node?.type === "FunctionDeclaration") return node.id?.name;
  if (node?.type !== "VariableDeclaration" || HAS_EFFECTS.test(shape)) return undefined;
  const [first, second] = node.declarations;
  return first?.id.type === "Identifier" && !second ? first.id.name : undefined;
}

function topLevel(path: string, text: string): TopLevelStatement[] | undefined {
  try {
    return parseSource(path, text).body.map((statement) => {
      const code = ownCode(statement);
      const defines = definedName(statement, code.shape);
      return { ...code, defines, text: text.slice(startOf(statement), endOf(statement)) };
    });
  } catch {
    return undefined;
  }
}

/** Both pieces of code have the same shape, so their functions pair off in order. */
function editedFunctions(before: OwnCode, after: OwnCode): FunctionNode[] {
  return before.functions.flatMap((earlier, index) => {
    const [was, is] = [inside(earlier), inside(after.functions[index] ?? earlier)];
    return was.shape === is.shape ? editedFunctions(was, is) : [earlier];
  });
}

/** Undefined if the edit may change what loading the file does, or if either version can't be parsed. */
export function reachOfEdit(path: string, beforeText: string, afterText: string): Reach | undefined {
  const [before, after] = [topLevel(path, beforeText), topLevel(path, afterText)];
  if (!before || !after) return undefined;
  const onlyIn = (these: TopLevelStatement[], those: TopLevelStatement[]): TopLevelStatement[] =>
    these.filter(({ defines }) => defines && !those.some((other) => other.defines === defines));
  const [removed, added] = [onlyIn(before, after), onlyIn(after, before)];
  const kept = after.filter((statement) => !added.includes(statement));
  if (kept.length !== before.length - removed.length) return undefined;

  const reach: Reach = { functions: [], names: [] };
  const redefined = [...removed];
  for (const [index, was] of before.filter((statement) => !removed.includes(statement)).entries()) {
    const is = kept[index];
    if (is?.shape === was.shape) reach.functions.push(...editedFunctions(was, is));
    else if (was.defines && was.defines === is?.defines) redefined.push(was);
    else return undefined;
  }
  reach.functions.push(...redefined.flatMap(({ functions }) => functions));
  reach.names.push(...[...redefined, ...added].flatMap(({ defines }) => defines ?? []));
  return reach;
}

function functionsNaming({ functions }: OwnCode, name: string): FunctionNode[] {
  return functions.flatMap((node) => {
    const code = inside(node);
    return code.names.has(name) ? [node] : functionsNaming(code, name);
  });
}

/** Whether a statement only hands the name on, under that same name, as an import or an export does. */
function handsOn({ text }: TopLevelStatement, name: string): boolean {
  const words: string[] = text.match(/[\w$]+|\S/g) ?? [];
  const isListItem = (at: number): boolean => /^[{,][,}]$/.test(`${words[at - 1]}${words[at + 1]}`);
  if (IMPORT_OR_EXPORT_LIST.test(text)) return words.every((word, at) => word !== name || isListItem(at));
  return words.join("").replace(/^module\.|;$/g, "") === `exports.${name}=${name}`;
}

/** What reads a top-level name in a file. Undefined if loading the file does something with it. */
export function reachOfName(path: string, text: string, name: string): Reach | undefined {
  const statements = topLevel(path, text);
  const users = statements?.filter((one) => one.names.has(name) && !handsOn(one, name));
  if (!statements || !users?.every(({ defines }) => defines)) return undefined;
  return {
    functions: statements.flatMap((statement) => functionsNaming(statement, name)),
    names: users.flatMap(({ defines }) => defines ?? []),
  };
}

const MODULE_BINDING =
  /(?:\*\s*as\s+([\w$]+)\s+from\s*|([\w$]+)\s*=\s*(?:require|await import)\(\s*)["'][./]/g;

/** Whether code indexes, spreads or lists a module of the project, as `constants[key]` does. */
export function usesModuleWhole(text: string): boolean {
  return [...text.matchAll(MODULE_BINDING)].some(([, namespace, required]) => {
    const name = (namespace ?? required ?? "").replaceAll("$", "\\$");
    return new RegExp(
      `(?<![\\w$.])${name}(\\?\\.)?\\[|(\\.\\.\\.|\\bin\\s+|[(,]\\s*)${name}\\s*[,)}\\]]`,
    ).test(text);
  });
}
