// The private folder, outside the project, through which the command line and the agents share state.
import { type ChildProcess, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, realpathSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { recorderBundle } from "../../recorder-bundle.ts";
import { JsonLines } from "../json-lines.ts";
import { type AgentSettings, type Note, type Round, scratchPaths, type Trace } from "../protocol.ts";
import { killProcesses, putFilesBack, removeScratch } from "./clean-up.ts";

export class Scratch {
  readonly settings: AgentSettings;
  readonly notes: JsonLines<Note>;
  readonly #paths: ReturnType<typeof scratchPaths>;
  readonly #texts = new Set<string>();
  readonly #watchdog: ChildProcess;

  constructor(root: string) {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), "faultlens-")));
    const socket = process.platform === "win32" ? `\\\\.\\pipe\\${basename(scratch)}` : join(scratch, "s");
    this.settings = { root, scratch, socket };
    this.#paths = scratchPaths(scratch);
    for (const folder of ["texts", "backups", "temp"] as const) mkdirSync(this.#paths[folder]);
    this.notes = new JsonLines(this.#paths.notes);
    this.#watchdog = spawn(process.execPath, [recorderBundle("watchdog.cjs"), scratch, root], {
      detached: true,
      windowsHide: true,
      env: { ...process.env, NODE_OPTIONS: "" },
      stdio: ["pipe", "ignore", "ignore"],
    });
  }

  /** Returns the name by which an overlay refers to the text. */
  keep(file: string, text: string): string {
    const name = createHash("sha1").update(`${file}\0${text}`).digest("hex").slice(0, 16);
    if (this.#texts.has(name)) return name;
    this.#texts.add(name);
    const path = join(this.#paths.texts, name);
    writeFileSync(path, text);
    // No two texts may have the same time, since compilers tell versions apart by it.
    utimesSync(path, this.#texts.size, this.#texts.size);
    return name;
  }

  announce(round: Round): void {
    writeFileSync(`${this.#paths.round}.new`, JSON.stringify(round));
    renameSync(`${this.#paths.round}.new`, this.#paths.round);
  }

  noteProcess(pid: number): void {
    new JsonLines<Trace>(this.#paths.traces).add({ type: "process", pid });
  }

  killProcesses(): void {
    killProcesses(this.settings.scratch);
  }

  putFilesBack(): void {
    putFilesBack(this.settings.scratch, this.settings.root);
  }

  remove(): void {
    this.#watchdog.kill("SIGKILL");
    removeScratch(this.settings.scratch);
  }
}
