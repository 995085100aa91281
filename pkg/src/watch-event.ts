/** What a watch tells the pages that follow it. `url` is that of the round's run file. */
export type WatchEvent =
  { state: "running" } | { state: "failed"; reason: string } | { state: "done"; url: string };
