// What the harness and the agents in its processes tell each other.
import { join } from "node:path";
import type { Call, Effect, Switch, TestResult } from "../../generated/engine.js";
import type { StepBatch } from "./thinning.ts";

/** Holds the `AgentSettings` as JSON. */
export const SETTINGS_VARIABLE = "FAULTLENS_EXPERIMENTS";
/** Names the runner to keep live. Processes that tests start don't have it. */
export const RUNNER_VARIABLE = "FAULTLENS_EXPERIMENTS_RUNNER";
/** Set in the processes and workers that tests start. */
export const STARTED_BY_TEST_VARIABLE = "FAULTLENS_EXPERIMENTS_TEST";
/** Holds the `LaunchSearch` as JSON. */
export const SEARCH_VARIABLE = "FAULTLENS_FIND_RUNNER";
/** Whether to show what the runners print, and where something is refused. */
export const IS_DEBUGGING = !!process.env.FAULTLENS_DEBUG;
/** The global through which altered code reaches the agent. */
export const AGENT_GLOBAL = "__faultlens_agent__";

/** How a runner's own process was started, beneath any package manager, script or wrapper. */
export interface Launch {
  runner: string;
  version?: string;
  execPath: string;
  execArgv: string[];
  /** The script and its arguments. */
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Whether the command has nothing left to run once this process has ended. */
  isLast: boolean;
}

export interface LaunchSearch {
  /** Each runner's process writes its `Launch` to a file in this folder, sealed with `key`. */
  folder: string;
  key: string;
  /** The command, or the package's script, that the latest process belongs to. */
  script: string;
  /** Whether any process of that script has started yet. */
  hasBegun: boolean;
  isLast: boolean;
}

export interface AgentSettings {
  root: string;
  /** For one process of the harness and all that it starts. See `pathsIn`. */
  folder: string;
  /** Holds the altered texts. */
  texts: string;
  /** The system's temporary folder, which tests don't get to see. */
  realTemp: string;
  /** What `--allow` names, both as it was typed and as an absolute path. */
  allowed: string[];
  /** Set if the overlay only looks at values. The tests may then do all that they usually do. */
  isOwnCode?: boolean;
  harnessPid: number;
  socket?: string;
}

export function pathsIn(folder: string): Record<"job" | "notes" | "temp" | "diverted", string> {
  return {
    job: join(folder, "job.json"),
    notes: join(folder, "notes.jsonl"),
    temp: join(folder, "tmp"),
    diverted: join(folder, "diverted"),
  };
}

/** Paths are absolute. */
export interface Job {
  /** The test file to load. */
  file: string;
  /** One without a name stands for its whole file. */
  tests: { file: string; name?: string }[];
  reload: boolean;
  /** The files of all tests of the suite. Given with a reload. */
  testFiles?: string[];
  /** For each path, the file in `texts` that is read in its place. */
  overlay: Record<string, string>;
  /** Whether the texts are as a person would save them. If not, a script says itself when it has run. */
  isExact: boolean;
  switch?: Switch;
  limits?: {
    /** Turns of loops and evaluations of switches. */
    steps: number;
    /** The time that one test spends waiting. */
    idleMs: number;
  };
}

/** Whether a text of an overlay has a last line that says when it has run. */
export const announcesItself = (path: string, isExact: boolean): boolean =>
  !isExact && /\.[cm]?[jt]sx?$/.test(path);

/** Besides a job, a live process may be told to finish with the loaded test file, or to let the runner end. */
export type Message = Job | "unload" | "end";

/** The answer to a job whose reload takes a new process. */
export const NEEDS_RESTART = "restart";

/** What came of a job in a live process. */
export interface JobResult {
  results: TestResult[];
  fileError?: string;
  wasStopped: boolean;
  steps: number;
  idleMs: number;
  reached: [number, number][];
  calls: Call[];
  callsTruncated: boolean;
}

/** What any process may note for the harness, and for the others of its folder. */
export type Note =
  | { type: "refused"; effect: Effect }
  | { type: "served"; text: string }
  | ({ type: "steps"; isLoading: boolean } & StepBatch)
  /** The leader of a process group, to be killed at the end. */
  | { type: "process"; pid: number }
  | { type: "server"; protocol: "tcp" | "udp"; address: string; port: number; isOpen: boolean }
  /** Tests that ask for a given port can't run side by side. */
  | { type: "fixed-port" };
