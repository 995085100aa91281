// Parsing, and the few questions that the instrumenter asks of a syntax tree.
import { parse, type ParserPlugin } from "@babel/parser";
import type { Function as FunctionNode, Node, Program } from "@babel/types";
import type { Range } from "../protocol.ts";

export type { FunctionNode };

const JAVASCRIPT: ParserPlugin[] = ["jsx"];
const TYPESCRIPT: ParserPlugin[] = ["typescript"];
/** Each kind has forms that the other refuses, such as a decorator after `export`. */
const DECORATORS: ParserPlugin[] = ["decorators-legacy", "decorators"];

function dialectsOf(file: string): ParserPlugin[][] {
  if (/\.[cm]?ts$/.test(file)) return [TYPESCRIPT];
  if (/\.[cm]?jsx?$/.test(file)) return [JAVASCRIPT, ["flow", ...JAVASCRIPT]];
  return [["jsx", ...TYPESCRIPT], TYPESCRIPT];
}

function parseAs(dialects: ParserPlugin[][], text: string): Program {
  let firstError: unknown;
  for (const plugins of DECORATORS.flatMap((kind) => dialects.map((dialect) => [...dialect, kind]))) {
    try {
      return parse(text, {
        plugins: [...plugins, "decoratorAutoAccessors", "deprecatedImportAssert"],
        sourceType: "unambiguous",
        allowAwaitOutsideFunction: true,
        allowReturnOutsideFunction: true,
        attachComment: false,
        createParenthesizedExpressions: true,
        // Whether the program is valid is for the engine that runs it to say.
        errorRecovery: true,
      }).program;
    } catch (error) {
      firstError ??= error;
    }
  }
  throw firstError;
}

/** Blanks all but the script elements of a single-file component, keeping every position. */
function scriptsOf(component: string): string {
  return component
    .split(/(?<=<script\b(?:"[^"]*"|[^>"])*>)([^]*?)(?=<\/script>)/)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(/[^\r\n]/g, " ")))
    .join("");
}

/** Parses a file as its author wrote it. */
export function parseSource(file: string, text: string): Program {
  return parseAs(dialectsOf(file), /\.(vue|svelte)$/.test(file) ? scriptsOf(text) : text);
}

/** Parses what a compiler made of a file. */
export function parseCompiled(file: string, code: string): Program {
  return parseAs([JAVASCRIPT, ...dialectsOf(file)], code);
}

function isNode(value: unknown): value is Node {
  return typeof (value as Partial<Node> | null | undefined)?.type === "string";
}

/** In reading order. */
export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const value of Object.values(node)) {
    if (typeof value !== "object") continue;
    if (isNode(value)) children.push(value);
    else if (Array.isArray(value)) for (const item of value) if (isNode(item)) children.push(item);
  }
  const isSorted = children.every(
    (child, index) => index === 0 || startOf(children[index - 1] as Node) <= startOf(child),
  );
  return isSorted ? children : children.sort((a, b) => startOf(a) - startOf(b));
}

const FUNCTION_TYPES = new Set([
  "ArrowFunctionExpression",
  "ClassMethod",
  "ClassPrivateMethod",
  "FunctionDeclaration",
  "FunctionExpression",
  "ObjectMethod",
]);

export function isFunction(node: Node): node is FunctionNode {
  return FUNCTION_TYPES.has(node.type);
}

/** Parentheses and type assertions, which leave a value as it is. */
export function isTransparent(node: Node): node is Node & { expression: Node } {
  return /^(Parenthesized|TSAs|TSSatisfies|TSNonNull|TypeCast)Expression$|^TSTypeAssertion$/.test(node.type);
}

export function unwrapped(node: Node): Node {
  return isTransparent(node) ? unwrapped(node.expression) : node;
}

export const startOf = (node: Node): number => node.start ?? 0;
export const endOf = (node: Node): number => node.end ?? 0;

/** A line (from 1) and column (from 0) as one number that sorts in reading order. */
export type Place = number;
const LINE = 2 ** 28;

export const place = (line: number, column: number): Place => line * LINE + column;
export const lineOf = (at: Place): number => Math.floor(at / LINE);
export const columnOf = (at: Place): number => at % LINE;
export const startPlace = ({ loc }: Node): Place => place(loc?.start.line ?? 0, loc?.start.column ?? 0);
export const endPlace = ({ loc }: Node): Place => place(loc?.end.line ?? 0, loc?.end.column ?? 0);

export function rangeBetween(start: Place, end: Place): Range {
  return { line: lineOf(start), column: columnOf(start), endLine: lineOf(end), endColumn: columnOf(end) };
}

export function rangeOf(wrapped: Node): Range {
  const node = unwrapped(wrapped);
  return rangeBetween(startPlace(node), endPlace(node));
}

/** The index of the first item that passes a test which, once passed, all later items pass. */
export function firstWhere<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}
