// Module hooks for Node.js versions that run them on a thread of their own. The entry of a bundle.
import type { InitializeHook, LoadHook } from "node:module";
import { FileJournal } from "../node/journal.ts";
import type { Settings } from "../settings.ts";
import { Instrumenter } from "./instrumenter.ts";
import { instrumentLoaded } from "./load-hook.ts";

let instrumenter: Instrumenter | undefined;
/** This hook is registered again after every other loader. Only the outermost copy sees the final code. */
const loading = new Set<string>();

export const initialize: InitializeHook<Settings> = (settings) => {
  instrumenter ??= new Instrumenter(settings, new FileJournal(settings.journalFolder, []));
};

export const load: LoadHook = async (url, context, nextLoad) => {
  if (!instrumenter || loading.has(url)) return nextLoad(url, context);
  loading.add(url);
  try {
    return instrumentLoaded(instrumenter, url, await nextLoad(url, context));
  } finally {
    loading.delete(url);
  }
};
