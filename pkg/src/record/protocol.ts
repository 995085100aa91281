// What the processes under test leave on disk for the command line to assemble.

/** Where a function or statement lies in its original source. */
export interface Span {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  /** The index of the innermost function around it in the same source. */
  parent?: number;
}

export interface SourceOutline {
  path: string;
  text: string;
  functions: (Span & { name: string })[];
  statements: Span[];
}

/**
 * The sources that one instrumented file was made from. Its counters follow this order:
 * for each source, the functions and then the statements.
 */
export type ScriptManifest = SourceOutline[];

/** What ran while one row was charged. Functions and statements are the process's counter slots. */
export interface CoverageChunk {
  /** Slot and count, alternating. */
  counts: number[];
  /** Nodes of the process's stack tree. */
  stacks: number[];
  /** A caller, followed by its callees on one receiver. */
  callSets: number[][];
  truncated: ("stacks" | "calls")[];
}

export type Outcome = "passed" | "failed" | "skipped";

export interface Failure {
  message: string;
  stack?: string;
}

/** A later result with the same id replaces this one. */
export interface Result {
  id: number;
  name: string;
  file?: string;
  line?: number;
  /** The file that the runner loaded to find it. */
  entry?: string;
  /** Absent for a hook that has succeeded, and so is no test. */
  outcome?: Outcome;
  error?: Failure;
  hook?: boolean;
  flaky?: boolean;
  /** Written at the start, so it stands only if the process dies before the end. */
  unfinished?: boolean;
  row?: number;
  /** Ids of the suites and tests around it. */
  scopes: number[];
}

export type Problem = "not-instrumented" | "concurrent-tests" | "leaked-work";

/** The row that is charged while no test or hook runs. */
export const IDLE_ROW = 0;
/** The parent of a stack's outermost frame. */
export const NO_FRAME = -1;

/** Times are microseconds on the machine's monotonic clock, which all processes share. */
export type JournalEvent =
  | { type: "start"; at: number; ancestors: string[] }
  | { type: "script"; key: string; base: number }
  | { type: "tree"; nodes: number[] }
  | { type: "open"; row: number; at: number; name: string; sharedWith?: number }
  | { type: "close"; row: number; at: number }
  | { type: "coverage"; row: number; offset: number; length: number }
  | { type: "result"; result: Result }
  | { type: "problem"; problem: Problem; subject: string };

export const EVENTS_EXTENSION = ".events";
export const CHUNKS_EXTENSION = ".chunks";
