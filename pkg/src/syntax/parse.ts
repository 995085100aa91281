// Parses JavaScript, TypeScript, Flow and the scripts of single-file components.
import { parse, type ParseError, type ParserPlugin } from "@babel/parser";
import type { Program } from "@babel/types";

const JAVASCRIPT: ParserPlugin[] = ["jsx"];
const TYPESCRIPT: ParserPlugin[] = ["typescript"];
/** Each kind has forms that the other refuses, such as a decorator after `export`. */
const DECORATORS: ParserPlugin[] = ["decorators-legacy", "decorators"];

function dialectsOf(file: string): ParserPlugin[][] {
  if (/\.[cm]?ts$/.test(file)) return [TYPESCRIPT];
  if (/\.[cm]?jsx?$/.test(file)) return [JAVASCRIPT, ["flow", ...JAVASCRIPT]];
  return [["jsx", ...TYPESCRIPT], TYPESCRIPT];
}

function parseAs(dialects: ParserPlugin[][], text: string, errorRecovery = true): Program {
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
        errorRecovery,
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

const codeOf = (file: string, text: string): string =>
  /\.(vue|svelte)$/.test(file) ? scriptsOf(text) : text;

/** Parses a file as its author wrote it. */
export function parseSource(file: string, text: string): Program {
  return parseAs(dialectsOf(file), codeOf(file, text));
}

/** The first place at which a file breaks the rules of every dialect that it may be in. */
export function syntaxErrorIn(
  file: string,
  text: string,
): { line: number; column: number; message: string } | undefined {
  try {
    parseAs(dialectsOf(file), codeOf(file, text), false);
    return undefined;
  } catch (error) {
    const { loc, message } = error as Error & Partial<ParseError>;
    return loc && { line: loc.line, column: loc.column, message: message.replace(/\.? \(\d+:\d+\)$/, "") };
  }
}

/** Parses what a compiler made of a file. */
export function parseCompiled(file: string, code: string): Program {
  return parseAs([JAVASCRIPT, ...dialectsOf(file)], code);
}
