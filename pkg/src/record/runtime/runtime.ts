// The recorder within one thread. Nothing in this folder knows its host, so it can run in a browser too.
import type { Host } from "./host.ts";
import { Ledger } from "./ledger.ts";
import { exposeProbes } from "./realms.ts";
import { Recorder } from "./recorder.ts";
import { Timeline } from "./timeline.ts";
import { followTimers } from "./timers.ts";

/** How often a host calls `checkpoint` while tests run. */
export const CHECKPOINT_MS = 250;

export class Runtime {
  /** What a runner's adapter reports to. */
  readonly recorder: Recorder;
  readonly #timeline: Timeline;

  constructor(private readonly host: Host) {
    this.#timeline = new Timeline(new Ledger(host), host);
    this.recorder = new Recorder(this.#timeline, host);
    this.exposeTo(globalThis);
    followTimers(this.#timeline);
  }

  /** Lets instrumented code run in another realm, given its global object. */
  exposeTo(realm: object): void {
    const { ledger } = this.#timeline;
    exposeProbes(realm, this.#timeline, () =>
      this.host.watchAssertions?.((error) => ledger.noteError(error)),
    );
  }

  /** Saves what a kill would lose. Returns whether anything had run outside tests. */
  checkpoint(): boolean {
    return this.#timeline.checkpoint();
  }

  /** Saves what is unsaved. The host calls this as the thread ends. */
  saveAll(): void {
    this.#timeline.saveAll();
  }
}
