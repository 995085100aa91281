/** The ways in which files reach the viewer, each turned into the engine's list of paths and data. */
import type { InputFile } from "../../../pkg/src/api/load.ts";
import { baseName } from "../ui/format.ts";

interface HandleSource {
  getAsFileSystemHandle?(): Promise<FileSystemHandle>;
}

export function asInput(file: File | InputFile): InputFile {
  return file instanceof File ? { path: file.webkitRelativePath || file.name, data: file } : file;
}

/** Every file of a drop, with its path inside any dropped folder. Call it during the event, while the items last. */
export async function dropped(transfer: DataTransfer): Promise<InputFile[]> {
  const reading = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    // Chromium refuses to list an entry on a page opened from disk, and other browsers have no handles.
    if (entry?.isDirectory)
      return (item as HandleSource).getAsFileSystemHandle?.().then(walkHandle) ?? walkEntry(entry);
    const file = item.getAsFile();
    return file ? [asInput(file)] : [];
  });
  return (await Promise.all(reading)).flat();
}

async function walkHandle(handle: FileSystemHandle, folder = ""): Promise<InputFile[]> {
  const path = folder + handle.name;
  if (handle.kind === "file") return [{ path, data: await (handle as FileSystemFileHandle).getFile() }];
  const children: Promise<InputFile[]>[] = [];
  for await (const child of (handle as FileSystemDirectoryHandle).values())
    children.push(walkHandle(child, `${path}/`));
  return (await Promise.all(children)).flat();
}

async function walkEntry(entry: FileSystemEntry): Promise<InputFile[]> {
  if (entry.isFile) {
    const data = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return [{ path: entry.fullPath.slice(1), data }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    // A folder is listed a hundred entries at a time.
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (batch.length === 0) return (await Promise.all(children.map(walkEntry))).flat();
    children.push(...batch);
  }
}

export async function fetched(url: string, signal: AbortSignal): Promise<InputFile> {
  const refuse = (cause: string): never => {
    throw { code: "unreachable", message: `Could not load ${url}: ${cause}` };
  };
  const response = await fetch(url, { signal }).catch(() =>
    refuse(
      "the request failed. It must be an http(s) address that allows this page to read it; a file on disk can be dropped here instead.",
    ),
  );
  if (!response.ok) refuse(`the server answered ${response.status}.`);
  const data = await response.blob().catch(() => refuse("the download was cut short. Try again."));
  return { path: baseName(new URL(response.url).pathname) || "run", data };
}
