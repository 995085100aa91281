/** Says when a file may have changed. The caller finds out which by comparing fingerprints. */
import { EventEmitter, once } from "node:events";
import { watch as watchNatively } from "node:fs";
import { join } from "node:path";

/**
 * These systems watch a whole tree with one handle. chokidar takes one for each file, which on macOS is a
 * descriptor, and a large project runs out of them: https://github.com/paulmillr/chokidar/issues/1385
 */
const HAS_TREE_WATCH = ["darwin", "win32"].includes(process.platform);
const POLL_MS = 1000;

export interface FileEvents {
  /** Resolves at the next event. Rejects once `signal` aborts. */
  next(signal: AbortSignal): Promise<unknown>;
  /** Also watches these files outside the root. */
  add(files: string[]): void;
  close(): Promise<void>;
}

export async function watchFiles(root: string, ignored: (file: string) => boolean): Promise<FileEvents> {
  const events = new EventEmitter();
  const emit = (): void => void events.emit("change");
  // Past the system's limit on watches some files give no events, so from then on the caller looks regularly.
  let polling: NodeJS.Timeout | undefined;
  const poll = (): void => void (polling ??= setInterval(emit, POLL_MS));

  const { watch } = await import("chokidar");
  const watcher = watch(HAS_TREE_WATCH ? [] : root, {
    ignored,
    ignoreInitial: true,
    ignorePermissionErrors: true,
  });
  watcher.on("all", emit).on("error", poll);
  const tree = HAS_TREE_WATCH
    ? watchNatively(root, { recursive: true }, (_, name) => ignored(join(root, name ?? "")) || emit()).on(
        "error",
        poll,
      )
    : undefined;
  if (!tree) await new Promise<void>((ready) => watcher.once("ready", ready));

  return {
    next: (signal) => once(events, "change", { signal }),
    add: (files) => void watcher.add(files),
    async close() {
      tree?.close();
      await watcher.close();
      clearInterval(polling);
    },
  };
}
