// What `print` is asked, and what it answers.

/** Of each test. */
export const DEFAULT_HITS = 20;

export interface Question {
  /** `FILE:LINE`. */
  place: string;
  /** If there are none, the variables and properties that the line reads. */
  expressions?: string[];
  /** Asks the tests whose titles contain this text, or match it as a regular expression. */
  test?: string;
  /** The most hits to give of each test. */
  hits?: number;
}

export interface Hit {
  /** Which time this was that the line ran, from 1. */
  nth: number;
  /** Set if the line ran while the test's file loaded. Those hits are numbered apart. */
  isLoading?: boolean;
  /** A preview for each expression. */
  values: Record<string, string>;
}

export interface PrintedTest {
  name: string;
  file: string | null;
  /** How it ended this time. */
  outcome: "passed" | "failed" | "not run";
  /** How it ended in the last run. */
  recorded: string;
  /** The first line of its error. */
  error?: string;
  hits: Hit[];
  /** How many hits are left out. */
  omitted: number;
  /** If it did not reach the line: the nearest condition that it met, if that one turned it away. */
  turnedAway?: { line: number; condition: string; value: string };
}

export interface Printed {
  file: string;
  line: number;
  code: string;
  /** False if none of the tests loaded the file, as when they run a build of it. */
  isLoaded: boolean;
  tests: PrintedTest[];
  /** How many more tests could have been asked. */
  omittedTests: number;
}
