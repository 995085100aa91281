/** What a watch tells the pages that follow it. */
export type WatchEvent =
  | { state: "running" }
  /** The round gave no run. */
  | { state: "failed"; reason: string }
  /** The round's run, which was just announced, has no failing test although the command failed. */
  | { state: "exited"; reason: string }
  | { state: "done"; url: string };
