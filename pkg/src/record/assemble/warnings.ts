// Words for whatever makes a recording less than exact.
import type { Warning } from "../../api/index.ts";
import type { Problem } from "../protocol.ts";
import { MAX_STACK_FRAMES } from "../runtime/shadow-stack.ts";
import { MAX_CALLS } from "../runtime/traces.ts";

export type WarningCode =
  | Problem
  | "leaked-work"
  | "perhaps-slowed"
  | "slowed-by-recording"
  | "interrupted"
  | "truncated-traces"
  | "flaky-tests";

const number = (value: number): string => value.toLocaleString("en");

const EXPLANATIONS: Record<WarningCode, string> = {
  "not-instrumented":
    "Files that could not be instrumented ran as they are, and are not ranked. Compile them to JavaScript first, or --exclude them",
  "not-recorded":
    "Files ran in a way that can't be recorded, such as eval, and are not ranked. Load them with import, require or node:vm",
  "outside-project":
    "Files outside the project ran, and are not ranked. To rank them, --include their folder and the project's own",
  "unrecorded-process":
    "Tests started processes without the recorder's variables, so what those ran is not ranked. Pass process.env on to",
  "unrecorded-tests": "Tests ran that can't be recorded, and are missing from the run",
  "kept-alive":
    "The runner had finished but its process stayed alive, so it was ended. Close what the tests left open",
  "perhaps-slowed":
    "Tests ran out of time, and recording had made them slower. If they pass without it, raise their time limit, use --counts-only, or --exclude their busiest code",
  "slowed-by-recording":
    "Tests ran out of time only because they were recorded. They passed when run again without probes, and count as passing",
  "concurrent-tests":
    "Tests ran concurrently. Each is charged with the work that it started, which can be wrong where they share a queue or a server. For exact coverage, run them one at a time",
  "leaked-work":
    "Work that outlived its test may have caused a failure, or blurred its coverage. Run the failing test alone to check, and await or stop the work in",
  interrupted:
    "A process ended before these finished, so they count as failures. Look in them for an endless loop or wait, a crash or a process.exit",
  "truncated-traces": `Tests reached the cap of ${number(MAX_STACK_FRAMES)} distinct stack frames or ${number(MAX_CALLS)} distinct calls, or the cap on all stacks together. Counts are exact, so only techniques that use stacks or calls lose by it. To avoid it, --exclude the recursive code run by`,
  "flaky-tests":
    "Tests had different outcomes when retried, and their last attempts are used. If their suspects make no sense, record again without retries",
};

const EXAMPLES = 3;

/** One warning for each code that has subjects. */
export function summarise(findings: [WarningCode, subject: string][]): Warning[] {
  return Object.entries(EXPLANATIONS).flatMap(([code, explanation]) => {
    const subjects = [...new Set(findings.filter(([found]) => found === code).map(([, subject]) => subject))];
    const named = subjects.slice(0, EXAMPLES).map((subject) => `"${subject}"`);
    const rest = subjects.length > EXAMPLES ? ` and ${number(subjects.length - EXAMPLES)} more` : "";
    return subjects.length > 0
      ? [
          {
            code: (code === "perhaps-slowed" ? "slowed-by-recording" : code) as Warning["code"],
            message: `${explanation}: ${named.join(", ")}${rest}.`,
          },
        ]
      : [];
  });
}
