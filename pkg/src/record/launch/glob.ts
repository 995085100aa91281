// The engine's rule for globs (crate/src/source/globs.rs), as regular expressions that need no library.

/** `**` as a whole part of the path, a class, or any one character. */
const TOKEN = /(?<=^|\/)(?:\*\*\/)*\*\*(?:\/|$)|\[[!^]?[^][^\]]*\]|[^]/gu;
const INNERMOST_BRACES = /\{([^{}]*)\}/;

export const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function withoutBraces(glob: string): string[] {
  const match = INNERMOST_BRACES.exec(glob);
  if (!match) return [glob];
  const [before, after] = [glob.slice(0, match.index), glob.slice(match.index + match[0].length)];
  return (match[1] ?? "").split(",").flatMap((choice) => withoutBraces(before + choice + after));
}

function classPattern(token: string): string {
  const [, negation, members = ""] = /^\[([!^]?)([^]+)\]$/.exec(token) ?? [];
  // A range that runs backwards holds nothing, where a regular expression would refuse it.
  const ranges = members.replace(/([^])-([^])|[^]/gu, (member, low?: string, high: string = "") => {
    const literal = (character: string): string => (character === "-" ? "\\-" : escaped(character));
    return low === undefined ? literal(member) : low <= high ? `${literal(low)}-${literal(high)}` : "";
  });
  return `(?!/)[${negation && "^"}${ranges}]`;
}

function tokenPattern(token: string): string {
  if (token.startsWith("**")) return token.endsWith("/") ? "(?:.*/)?" : ".*";
  if (token.startsWith("[") && token.length > 1) return classPattern(token);
  return token === "*" ? "[^/]*" : token === "?" ? "[^/]" : escaped(token);
}

const choicesOf = (glob: string): string =>
  withoutBraces(glob)
    .map((choice) => choice.replace(TOKEN, tokenPattern))
    .join("|");

/** Matches the whole of a path. */
export const wholePathPattern = (glob: string): string => `^(?:${choicesOf(glob)})$`;

/** As in `.gitignore`: a glob without a slash matches at any depth, and a folder stands for all that is in it. */
export function globPattern(text: string): string {
  const trimmed = text.replaceAll("\\", "/").replace(/\/+$/, "");
  const glob = trimmed.replace(/^(\.\/)*\/*/, "");
  const choices = choicesOf(trimmed.includes("/") ? glob : `**/${glob}`);
  // A path such as pages/[id].js matches itself.
  return `^(?:${escaped(glob)}$|(?:${choices})(?:/|$))`;
}
