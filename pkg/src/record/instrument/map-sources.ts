// Finds the files that a source map's sources stand for, however its maker named them.
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import stripBom from "strip-bom";
import { spellingsOf } from "../url-spellings.ts";

export interface MapSource {
  file: string;
  /** Absent for a module that a bundler made up, or a file that is gone. */
  text?: string;
}

export interface MapPlace {
  root: string;
  /** The file that the map describes, and the folder that its sources are relative to. */
  built: string;
  folder: string;
}

/** Such as `webpack://name/`, `file:///` or `https://host/`. One letter would be a drive. */
const ORIGIN = /^[a-z][\w+.-]+:\/\/[^/]*\/?/i;
const HAS_EXTENSION = /\.\w+$/;

const normalised = (text: string): string => text.replaceAll("\r\n", "\n").trim();

function readIfPresent(file: string): string | undefined {
  try {
    return stripBom(readFileSync(file, "utf8"));
  } catch {
    return undefined;
  }
}

const foldersUp = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];

/** A path that is relative to a folder unknown, or from another machine, ends like one near the map. */
function* guesses(path: string, { root, folder }: MapPlace, hasText: boolean): Iterable<string> {
  const parts = path.split(/[\\/]/).filter((part) => !/^\.{0,2}$/.test(part));
  const folders = new Set([...foldersUp(folder), root]);
  // What is left of a dependency's path would pass for the project's own.
  const dependency = parts.indexOf("node_modules");
  // With no text to compare, a file's name alone proves nothing.
  const last = dependency >= 0 ? dependency : Math.max(parts.length - (hasText ? 1 : 2), 0);
  for (let first = 0; first <= last; first++)
    for (const base of folders) yield join(base, ...parts.slice(first));
}

/** `name` includes the map's `sourceRoot`, and `content` is what the map holds of the source. */
export function findSource(name: string, content: string | undefined, place: MapPlace): MapSource {
  const text = content === undefined ? undefined : stripBom(content);
  const isFileUrl = name.startsWith("file:");
  const isPath = isFileUrl || !ORIGIN.test(name);
  const path = isFileUrl ? name.replace(/^file:(\/\/[^/]*)?(\/(?=\w:))?/, "") : name.replace(ORIGIN, "");
  const spellings = spellingsOf(path);

  const named = spellings.map((spelling) => resolve(isPath ? place.folder : place.root, spelling));
  const guessed = spellings.flatMap((spelling) => [...guesses(spelling, place, text !== undefined)]);
  let outdated: string | undefined;
  for (const file of isPath ? [...named, ...guessed] : guessed) {
    const isNamed = named.includes(file);
    const onDisk = file === place.built && !isNamed ? undefined : readIfPresent(file);
    if (onDisk === undefined) continue;
    if (text === undefined || normalised(text) === normalised(onDisk)) return { file, text: text ?? onDisk };
    // A name with a query is a part of that file, or what a loader made of it.
    if (isNamed && !path.includes("?")) outdated ??= file;
    if (outdated && isPath) break;
  }
  const file = outdated ?? named[1] ?? (named[0] as string);
  return { file, text: outdated || (HAS_EXTENSION.test(path) && !path.includes("?")) ? text : undefined };
}
