// The journals of a command that has run, as the engine reads them.
import { readdirSync, readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type RecordedTest, RecordingHandle, type Warning } from "../../generated/engine.js";
import { guarded } from "../api/error.ts";
import { Run } from "../api/run.ts";
import { Disk, listFiles } from "../node/disk.ts";
import { startEngine } from "../node/engine.ts";
import { maskCode } from "../secrets/index.ts";
import { JOURNAL_EXTENSION } from "./protocol.ts";
import type { Settings } from "./settings.ts";

export type { RecordedTest };

const readMasked = (path: string): Uint8Array => Buffer.from(maskCode(readFileSync(path, "utf8")));

export class Recording {
  readonly #disk = new Disk();
  readonly #handle: RecordingHandle;
  #isOpen = true;

  constructor({ root, journalFolder, cacheFolder, stacks }: Settings, commandFailed: boolean) {
    startEngine();
    const names = readdirSync(journalFolder).filter((name) => name.endsWith(JOURNAL_EXTENSION));
    const journals = this.#disk.inputs(names.flatMap((name) => listFiles(join(journalFolder, name))));
    const settings = {
      root,
      rootUrl: pathToFileURL(root).href,
      manifestFolders: [cacheFolder, journalFolder],
      builtinModules: [...builtinModules],
      stacks,
      commandFailed,
    };
    this.#handle = this.#reading(() => new RecordingHandle(journals, settings, readFileSync));
  }

  tests(): RecordedTest[] {
    return this.#handle.tests();
  }

  /** Whether the tests loaded any of the chosen code. */
  get hasCode(): boolean {
    return this.#handle.hasCode();
  }

  get warnings(): Warning[] {
    return this.#handle.warnings();
  }

  /** The ids of the tests that may have run out of time only because they were recorded. */
  get slowedTests(): number[] {
    return [...this.#handle.slowedTests()];
  }

  /** Makes passing tests of those that passed when run again without probes. */
  confirmSlowed(passed: number[]): void {
    this.#handle.confirmSlowed(Uint32Array.from(passed));
  }

  /** Reads the coverage, which ends the recording. Without `sources`, the run quotes no code. */
  intoRun({ sources }: { sources: boolean }): Run {
    this.#isOpen = false;
    return new Run(this.#reading(() => this.#handle.intoRun(sources, readMasked)));
  }

  dispose(): void {
    if (this.#isOpen) this.#handle.free();
    this.#isOpen = false;
  }

  #reading<T>(read: () => T): T {
    try {
      return guarded(read);
    } finally {
      this.#disk.close();
    }
  }
}
