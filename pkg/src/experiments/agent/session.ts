// What every process under experiment knows: the current round, and the logs that all of them share.
import fs from "node:fs";
import { withRealFs } from "../../record/node/real-fs.ts";
import { JsonLines } from "../json-lines.ts";
import {
  type AgentSettings,
  type Note,
  type Round,
  RUNNER_VARIABLE,
  scratchPaths,
  type Trace,
} from "../protocol.ts";
import { CallLog } from "./call-log.ts";
import { Switchboard } from "./switchboard.ts";

const { readFileSync } = fs;
const { parse } = JSON;

export class Session {
  readonly paths: ReturnType<typeof scratchPaths>;
  readonly notes: JsonLines<Note>;
  readonly traces: JsonLines<Trace>;
  readonly switchboard = new Switchboard();
  readonly calls = new CallLog();
  /** Folders of the runner's own, where it may work while an edit is on. */
  readonly caches: string[] = [];
  /** False while files load and while the runner does its own work. What a test starts is part of that test. */
  isTesting = !process.env[RUNNER_VARIABLE];
  #round?: Round;

  constructor(readonly settings: AgentSettings) {
    this.paths = scratchPaths(settings.scratch);
    this.notes = new JsonLines(this.paths.notes);
    this.traces = new JsonLines(this.paths.traces);
    const { switch: on, limits } = this.round;
    this.switchboard.reset(on, limits?.steps);
  }

  /** The process that runs the tests is told of each round. The others look it up. */
  get round(): Round {
    return this.#round ?? (parse(withRealFs(() => readFileSync(this.paths.round, "utf8"))) as Round);
  }

  set round(round: Round) {
    this.#round = round;
  }

  /** From now on, temporary files go where they can do no harm and are cleared away. */
  usePrivateTemp(): void {
    for (const name of ["TMPDIR", "TMP", "TEMP"]) process.env[name] = this.paths.temp;
  }
}
