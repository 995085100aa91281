// What the command line and the processes under experiment tell each other.
import { join } from "node:path";

/** Holds the `AgentSettings` as JSON. */
export const SETTINGS_VARIABLE = "FAULTLENS_EXPERIMENTS";
/** Names the runner to take over. Processes that tests start don't have it. */
export const RUNNER_VARIABLE = "FAULTLENS_EXPERIMENTS_RUNNER";
/** Holds the `LaunchSearch` as JSON. */
export const SEARCH_VARIABLE = "FAULTLENS_FIND_RUNNER";
/** The global through which edited code reaches the agent. */
export const AGENT_GLOBAL = "__faultlens_agent__";

/** How a runner's own process was started, beneath any package manager, script or wrapper. */
export interface Launch {
  runner: string;
  execPath: string;
  execArgv: string[];
  /** The script and its arguments. */
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface LaunchSearch {
  /** Each runner's process adds its `Launch` to this file. */
  log: string;
  /** Whether it then ends, before any test has run. */
  stop: boolean;
}

export interface AgentSettings {
  root: string;
  /** A private folder outside the project. See `scratchPaths`. */
  scratch: string;
  socket: string;
}

export function scratchPaths(
  scratch: string,
): Record<"round" | "texts" | "notes" | "traces" | "backups" | "temp", string> {
  return {
    round: join(scratch, "round.json"),
    texts: join(scratch, "texts"),
    notes: join(scratch, "notes.jsonl"),
    traces: join(scratch, "traces.jsonl"),
    backups: join(scratch, "backups"),
    temp: join(scratch, "tmp"),
  };
}

export interface TestName {
  id: number;
  /** An absolute path. */
  file: string;
  name: string;
}

export interface Limits {
  /** Turns of loops and evaluations of switches. */
  steps: number;
  /** The time that one test spends waiting. */
  idleMs: number;
}

/** An edit to switch on: always, or only the nth time that it is reached. */
export interface Switch {
  id: number;
  only?: number;
}

/** One run of some tests. */
export interface Round {
  /** The test file to load. */
  file: string;
  tests: TestName[];
  /** Run every test of the file instead, as a failure in a hook or while loading needs. */
  wholeFile: boolean;
  reload: boolean;
  /** The files of all tests of the suite. Given with a reload. */
  testFiles?: string[];
  /** For each absolute path, the file in `texts` that is read in its place. */
  overlay: Record<string, string>;
  /** Whether an edit is on, or has been in this process, where work that it began may still be waiting. */
  guarded: boolean;
  checkTypes: boolean;
  switch?: Switch;
  limits?: Limits;
}

/** Besides a round, the agent may be told to finish with the loaded test file, or to let the runner end. */
export type Request = Round | "unload" | "end";

/** The answer to a round whose reload takes a new process. */
export const NEEDS_RESTART = "restart";

export interface Outcome {
  /** Absent where the runner does not tell. */
  file?: string;
  name: string;
  /** Absent if the test passed. */
  error?: string;
}

export interface Call {
  function: number;
  depth: number;
  arguments: string[];
  result?: string;
  threw?: string;
}

export interface Report extends Limits {
  outcomes: Outcome[];
  /** A failure of the file as a whole, such as an error while it loads. */
  fileError?: string;
  /** Whether an error was thrown that nothing caught. */
  strayError: boolean;
  /** Whether the round was cut short at one of its limits. */
  stopped: boolean;
  /** For each switch that was reached while none was on: its id, and how often. */
  reached: [number, number][];
  calls: Call[];
  callsTruncated: boolean;
}

export interface Effect {
  kind: "write" | "folder" | "delete" | "spawn" | "signal" | "connect";
  place: string;
}

/** What any process may note for the others. */
export type Note =
  | { type: "allowed"; effect: Effect; /** Absent for what happens outside tests. */ tests?: number[] }
  | { type: "refused"; effect: Effect }
  | { type: "served"; text: string };

/** What has to be cleared away or put back afterwards. */
export type Trace =
  | { type: "process"; pid: number }
  | { type: "created"; path: string }
  | { type: "altered"; path: string; backup: string };
