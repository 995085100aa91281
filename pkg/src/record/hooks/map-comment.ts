// Finds the source map that a comment in some code holds or names.
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { SourceMapText } from "../instrument/instrument.ts";
import { spellingsOf } from "../url-spellings.ts";

const KEYWORD = "sourceMappingURL=";
/** What comes before the keyword on its line: nothing or code, and the start of the comment. */
const OPENING = /^(?!\s*(?:\/\/|\*).*\/[/*][#@])(?:.*(?:[;})\]]|\*\/))?\s*\/[/*][#@]\s*$/;
const LONGEST_OPENING = 200;

type Read = (file: string) => string | undefined;

function mapAt(url: string, file: string, read: Read): { json: string; file: string } | undefined {
  if (url.startsWith("data:")) {
    const comma = url.indexOf(",");
    const data = url.slice(comma + 1);
    const isBase64 = url.slice(0, comma).endsWith(";base64");
    return { json: isBase64 ? Buffer.from(data, "base64").toString() : decodeURIComponent(data), file };
  }
  const paths = url.startsWith("file:") ? [fileURLToPath(url)] : spellingsOf(url);
  for (const path of paths.map((name) => resolve(dirname(file), name))) {
    const json = read(path);
    if (json) return { json, file: path };
  }
  return undefined;
}

/** The last one that leads to a map. Licences and other code may follow it, and other comments may mention one. */
export function mapInComment(code: string, file: string, read: Read): SourceMapText | undefined {
  for (let at = code.lastIndexOf(KEYWORD); at > 0; at = code.lastIndexOf(KEYWORD, at - 1)) {
    const before = code.slice(Math.max(at - LONGEST_OPENING, 0), at);
    if (!OPENING.test(before.slice(before.lastIndexOf("\n") + 1))) continue;
    const lineEnd = code.indexOf("\n", at);
    const [url = ""] = code.slice(at + KEYWORD.length, lineEnd < 0 ? undefined : lineEnd).split("*/");
    try {
      const map = mapAt(url.trim(), file, read);
      // A map that is meant to be served may start with a line that stops it from running as a script.
      const json = map?.json.replace(/^\)\]\}.*/, "").trim();
      if (map && json?.startsWith("{")) return { json, file: map.file, commentAt: at };
    } catch {
      // It is no URL, or names something that can't be read.
    }
  }
  return undefined;
}
