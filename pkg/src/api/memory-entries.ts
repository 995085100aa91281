/** Builds a tree of folders from the flat list of paths that a browser gives. */
import type { Entry } from "./gather-bugs.ts";

export interface HeldFile {
  path: string;
  data: Uint8Array | Blob;
}

export function fileEntry<File extends HeldFile>(file: File): Entry<File> {
  const { path, data } = file;
  const read = async (most?: number): Promise<Uint8Array> =>
    data instanceof Blob ? new Uint8Array(await data.slice(0, most).arrayBuffer()) : data;
  return { name: path.slice(path.lastIndexOf("/") + 1), inputs: [file], read };
}

/** The files and folders at one depth of the paths. */
export function entriesOf<File extends HeldFile>(files: File[], depth = 0): Entry<File>[] {
  const entries: Entry<File>[] = [];
  const folders = new Map<string, File[]>();
  for (const file of files) {
    const [name = "", below] = file.path.split("/").slice(depth);
    if (below === undefined) entries.push(fileEntry(file));
    else if (!folders.get(name)?.push(file)) folders.set(name, [file]);
  }
  for (const [name, inputs] of folders) {
    entries.push({
      name,
      inputs,
      children: () => entriesOf(inputs, depth + 1),
      read: async () => new Uint8Array(),
    });
  }
  return entries;
}
