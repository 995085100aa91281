// Serves edited text in place of a file's own, beneath every compiler and module loader.
import fs from "node:fs";
import Module from "node:module";
import { join, sep } from "node:path";
import { hasDependableInThreadHooks, type InThreadHooks } from "../../record/hooks/es-modules.ts";
import { intercept } from "../../record/runtime/intercept.ts";
import { announcesItself } from "../protocol.ts";
import { callers } from "./guards/callers.ts";
import { absolutePath } from "./paths.ts";
import type { Session } from "./session.ts";

const { existsSync, readFileSync, statSync } = fs;

export function serveOverlay(session: Session): void {
  const { root, folder, texts } = session.settings;

  // Unguarded code may write what it reads, as a build script does, so it gets the file's own text.
  const mayBeCopied = (): boolean => {
    if (!session.settings.isOwnCode) return false;
    const { isOwnCode, isTool, isAtLoad } = callers(root, session.isTesting);
    return isOwnCode && !isTool && !isAtLoad;
  };

  // Vitest's workers read what its main process has written.
  const diverted = (path: string): string | undefined => {
    const file = session.divertedPath(path);
    return existsSync(file) && statSync(file).isFile() ? file : undefined;
  };
  const standIn = (target: unknown, isRead: boolean): string | undefined => {
    const path = absolutePath(target);
    if (!path || path.startsWith(folder)) return undefined;
    const job = path.replace(root, "").includes(`${sep}node_modules${sep}`) ? undefined : session.job;
    const text = job?.overlay[path];
    if (!job || !text || mayBeCopied()) return diverted(path);
    if (isRead && !announcesItself(path, job.isExact)) session.noteServed(text);
    return join(texts, text);
  };

  // Compilers that keep their work by a file's time must see another time for another text.
  const readers = [
    [fs, "readFileSync"],
    [fs, "readFile"],
    [fs.promises, "readFile"],
    [fs, "statSync"],
  ] as const;
  for (const [owner, name] of readers) {
    intercept(owner as typeof fs, name, (proceed, [path, ...rest]) =>
      proceed(standIn(path, name !== "statSync") ?? path, ...rest),
    );
  }

  // In these releases, the loader of ES modules no longer reads through the public functions.
  if (!hasDependableInThreadHooks()) return;
  (Module as unknown as InThreadHooks).registerHooks({
    load(url, context, next) {
      const loaded = next(url, context);
      const file = url.startsWith("file:") ? new URL(url) : undefined;
      if (!file || !loaded.source || !standIn(file, false)) return loaded;
      const isUncompiled = readFileSync(file).equals(Buffer.from(loaded.source as string));
      return isUncompiled ? { ...loaded, source: readFileSync(standIn(file, true) ?? file) } : loaded;
    },
  });
}
