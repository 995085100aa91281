/** Usage: outcomes.ts [SUITE...]. Checks that recording changes no test's outcome, and that the run file agrees. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readRunFile } from "../record/run-file.ts";
import { scratchFolder } from "../support/cli.ts";
import { prepare, type PreparedSuite, recorded, runIn } from "./prepare.ts";

const scratch = scratchFolder({
  "reporter.mjs": `export default async function* (events) {
    for await (const { type, data } of events) {
      if (!/^test:(pass|fail)$/.test(type) || data.details.type === "suite") continue;
      const outcome = data.skip || data.todo ? "skipped" : type === "test:pass" ? "passed" : "failed";
      yield JSON.stringify([data.file, data.name, outcome]) + "\\n";
    }
  }`,
});
const report = join(scratch, "report");

interface VitestReport {
  testResults: { name: string; assertionResults: { fullName: string; status: string }[] }[];
}

/** File, title and outcome of each test, by the runner's own account. */
function reported(suite: PreparedSuite, wrap: (command: string[]) => string[]): string[][] {
  const nodeTest = suite.runner.includes("--test");
  const flags = nodeTest
    ? [`--test-reporter=${join(scratch, "reporter.mjs")}`, `--test-reporter-destination=${report}`]
    : ["--reporter=json", `--outputFile=${report}`];
  runIn(suite, wrap([...suite.runner, ...flags, ...suite.testFiles]));
  const text = readFileSync(report, "utf8");
  if (nodeTest)
    return text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line) as string[]);
  return (JSON.parse(text) as VitestReport).testResults.flatMap(({ name, assertionResults }) =>
    assertionResults.map(({ fullName, status }) => [
      name,
      fullName,
      /^(passed|failed)$/.test(status) ? status : "skipped",
    ]),
  );
}

function tally(outcomes: (string | undefined)[]): Record<string, number> {
  const count = (wanted: string): [string, number] => [wanted, outcomes.filter((o) => o === wanted).length];
  return Object.fromEntries(["passed", "failed", "skipped"].map(count));
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["zod", "fastify"]) {
  const suite = prepare(name);
  const out = join(scratch, "run.json.gz");
  const plain = reported(suite, (command) => command);
  const totals = tally(plain.map((test) => test[2]));
  console.log(name, totals);
  assert.deepEqual(reported(suite, (command) => recorded(command, out)).sort(), plain.sort());
  const run = readRunFile(out);
  assert.deepEqual(tally(run.tests.map(({ outcome }) => outcome)), totals);
  console.log("Every test has the same outcome when recorded. Warnings:", run.warnings);
}
