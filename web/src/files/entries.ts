/** The list of files that the page holds. What is shown is a function of this list. */
import type { Finding, Inventory } from "../../../pkg/generated/engine.js";
import type { InputFile } from "../../../pkg/src/api/load.ts";
import { runInReport } from "../../../pkg/src/report-page.ts";
import { fromBase64 } from "../engine/base64.ts";
import type { Inputs } from "../engine/open-run.ts";

/** What an entry is used as, where its content does not settle that. */
export type Role = "baseline" | "change";

/** One file or folder that the user gave. */
export interface Entry {
  name: string;
  files: InputFile[];
  role?: Role;
}

/** In the order in which they were given. Never changed in place, so that the same entries mean the same run. */
export type Entries = readonly Entry[];

/** The engine skips these folders unread, and they can be far larger than the rest. */
const NEVER_READ = /.\/(node_modules|\.git)\//;
const COPIES_AT_ONCE = 16;
const HTML_START = /^\s*<!doctype html>/i;

/** Reads the files, so that no later change on disk matters, and groups them by their top folder. */
export async function readEntries(files: InputFile[], signal: AbortSignal): Promise<Entries> {
  const copies = await copied(files, signal);
  const entries: Entry[] = [];
  const folders = new Map<string, Entry>();
  for (const file of copies) {
    const [name = "", below] = file.path.split("/");
    const entry = (below !== undefined && folders.get(name)) || { name, files: [] };
    if (entry.files.push(file) === 1) entries.push(entry);
    if (below !== undefined) folders.set(name, entry);
  }
  return entries;
}

async function copied(files: InputFile[], signal: AbortSignal): Promise<InputFile[]> {
  const copies = [...files];
  const unread = files.entries();
  const copyMore = async (): Promise<void> => {
    for (const [index, file] of unread) {
      signal.throwIfAborted();
      if (!NEVER_READ.test(file.path)) copies[index] = await copyOf(file);
    }
  };
  await Promise.all(Array.from({ length: COPIES_AT_ONCE }, copyMore));
  return copies;
}

async function copyOf({ path, data }: InputFile): Promise<InputFile> {
  if (!(data instanceof Blob)) return { path, data };
  try {
    const copy = data instanceof File ? await new Response(data.stream()).blob() : data;
    return { path, data: path.includes("/") ? copy : await unwrapped(copy) };
  } catch {
    throw { code: "unreadable", message: `${path} cannot be read. If it was being written, give it again.` };
  }
}

/** A saved report stands for the run file inside it. */
async function unwrapped(file: Blob): Promise<Blob> {
  const run = HTML_START.test(await file.slice(0, 32).text()) && runInReport(await file.text());
  return run ? new Blob([fromBase64(run.runFileBase64)]) : file;
}

export function filesOf(entries: Entries): InputFile[] {
  return entries.flatMap(({ files }) => files);
}

/** The files of each use. A file's `order` is the position of its entry. */
export function inputsOf(entries: Entries): Inputs {
  const filesAs = (wanted?: Role): InputFile[] =>
    entries.flatMap(({ role, files }, order) =>
      role === wanted ? files.map((file) => ({ ...file, order })) : [],
    );
  return { run: filesAs(), baseline: filesAs("baseline"), change: filesAs("change") };
}

export function isSameList(a: Entries, b: Entries): boolean {
  return a.length === b.length && a.every((entry, index) => entry === b[index]);
}

/** The entries with a file of which the engine found something. `entries` must start as the list that it read. */
export function entriesWith(
  entries: Entries,
  inventory: Inventory | undefined,
  isWanted: (finding: Finding) => boolean,
): Entry[] {
  const orders = new Set(inventory?.files.filter(isWanted).flatMap(({ orders }) => orders));
  return entries.filter((_, order) => orders.has(order));
}

export function withRole(entries: Entries, changed: Entries, role?: Role): Entries {
  return entries.map((entry) => (changed.includes(entry) ? { ...entry, role } : entry));
}

/** What a sentence calls some entries. */
export function named(entries: Entries): string {
  const [first, second] = entries.map(({ name }) => name);
  if (entries.length > 2) return `${first} and ${entries.length - 1} more`;
  if (first !== undefined && first === second) return `two files named ${first}`;
  return second ? `${first} and ${second}` : (first ?? "nothing");
}
