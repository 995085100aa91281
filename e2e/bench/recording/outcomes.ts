/** Each test's outcome by the runner's own account, which owes nothing to the recorder. */
import { readFileSync, rmSync } from "node:fs";
import type { Suite } from "../../corpus/manifest.ts";

/** Such as "passed: adds tax". */
type Outcomes = string[];

interface Reporter {
  flags(file: string): string[];
  read(text: string): Outcomes;
}

function fromJestReport(text: string): Outcomes {
  const { testResults } = JSON.parse(text) as {
    testResults: { assertionResults: { fullName: string; status: string }[] }[];
  };
  return testResults.flatMap((file) =>
    file.assertionResults.map((test) => `${test.status}: ${test.fullName}`),
  );
}

const REPORTERS: Record<Suite["runner"], Reporter> = {
  jest: { flags: (file) => ["--json", `--outputFile=${file}`], read: fromJestReport },
  vitest: { flags: (file) => ["--reporter=json", `--outputFile=${file}`], read: fromJestReport },
  mocha: {
    flags: (file) => ["--reporter=json", `--reporter-option=output=${file}`],
    read(text) {
      const report = JSON.parse(text) as Record<"passes" | "failures" | "pending", { fullTitle: string }[]>;
      return (["passes", "failures", "pending"] as const).flatMap((list) =>
        report[list].map(({ fullTitle }) => `${list}: ${fullTitle}`),
      );
    },
  },
  "node:test": {
    flags: (file) => ["--test-reporter=tap", `--test-reporter-destination=${file}`],
    read: (text) =>
      Array.from(text.matchAll(/^ *(ok|not ok) \d+ - (.*)/gm), ([, ok, title]) => `${ok}: ${title}`),
  },
};

/** The suite's command, made to write a report, and a function that reads that report once. */
export function reporting({ runner, test }: Suite, file: string): [string[], () => Outcomes] {
  const { flags, read } = REPORTERS[runner];
  // Node.js takes its flags before the files.
  const command = test.toSpliced(runner === "node:test" ? 1 : test.length, 0, ...flags(file));
  const take = (): Outcomes => {
    const outcomes = read(readFileSync(file, "utf8"));
    rmSync(file);
    return outcomes;
  };
  return [command, take];
}

/** What either list has more often than the other. */
export function differences(expected: Outcomes, actual: Outcomes): string[] {
  const surplus = new Map<string, number>();
  for (const outcome of actual) surplus.set(outcome, (surplus.get(outcome) ?? 0) + 1);
  for (const outcome of expected) surplus.set(outcome, (surplus.get(outcome) ?? 0) - 1);
  return [...surplus].flatMap(([outcome, count]) =>
    count === 0 ? [] : `${count > 0 ? "+" : "-"} ${outcome}`,
  );
}
