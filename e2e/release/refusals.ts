/** How faultlens says no: the API's error codes, and the command line's exit statuses. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Input, RankOptions, Selection } from "faultlens";
import { scratchFolder } from "../support/cli.ts";
import { DIARY, SAMPLE, type Subject, fixture } from "./subject.ts";

const file = (path: string, content: string | Uint8Array): Input => ({ path, data: Buffer.from(content) });

const runWith = (outcome: string, counts: number[][], version = 1): string =>
  JSON.stringify({
    format: "faultlens-run",
    version,
    functions: [{ name: "f" }],
    tests: [
      { name: "first", outcome, counts },
      { name: "second", outcome: "passed", counts: [[0, 1]] },
    ],
  });

export async function errorCodes({ api }: Subject): Promise<Record<string, string>> {
  const rank = async (inputs: Input | Input[], options: RankOptions = {}, selection?: Selection) => {
    const run = await api.load(inputs);
    if (selection) run.select(selection);
    run.rank(options);
  };
  const [plain, zip] = [fixture("run.json"), readFileSync(DIARY)];
  const calls: Record<string, () => Promise<unknown>> = {
    "a missing file": () => rank(fixture("missing.json")),
    "a cut zip": () => rank(file("a.zip", zip.subarray(0, 900))),
    "a cut run file": () => rank(file("a.json", runWith("failed", [[0, 1]]).slice(0, -9))),
    "a later run file": () => rank(file("a.json", runWith("failed", [[0, 1]], 999))),
    "a picture": () => rank(file("a.jpg", Buffer.from("ffd8ffe000104a46494600", "hex"))),
    "results alone": () => rank(fixture("mocha.json")),
    "coverage alone": () => rank(fixture("lcov.info")),
    "one coverage file for the suite": () => rank([fixture("coverage-final.json"), fixture("mocha.json")]),
    "two bugs": () => rank([file("Diary-1.zip", zip), file("Diary-2.zip", zip)]),
    "a picture as the baseline": () =>
      api.load(plain, { baseline: file("a.jpg", Buffer.from([255, 216, 255])) }),
    "a green run": () => rank(file("a.json", runWith("passed", [[0, 1]]))),
    "a failure that runs nothing": () => rank(file("a.json", runWith("failed", []))),
    "every failure left out": () => rank(plain, {}, { excludeTests: ["pads"] }),
    "statements that it lacks": () => rank(plain, { level: "statement" }),
    "stacks that it lacks": () => rank(plain, { technique: "ochiai:ef", weights: "stacks" }),
    "calls that it lacks": () => rank(plain, { technique: "sequences:ochiai" }),
    "stacks of statements": () => rank(SAMPLE, { technique: "wnfl", level: "statement", weights: "stacks" }),
    "sequences of statements": () => rank(SAMPLE, { technique: "sequences:ochiai", level: "statement" }),
    "a wrong level": () => rank(plain, { level: "line by line" as never }),
    "a wrong technique": () => rank(plain, { technique: "ochai" }),
    "a wrong formula": () => rank(plain, { technique: "ef/(" }),
    "a wrong group": () => rank(plain, {}, { group: 9 }),
    "a wrong id": async () => (await api.load(plain)).explain(999),
    "a disposed run": async () => {
      const run = await api.load(plain);
      run.dispose();
      run.summary();
    },
  };
  const codes: Record<string, string> = {};
  for (const [name, call] of Object.entries(calls)) {
    codes[name] = await call().then(
      () => "accepted",
      (error) => (error instanceof api.FaultlensError ? `${error.code}, usage ${error.usage}` : `${error}`),
    );
  }
  return codes;
}

export function exitStatuses({ cli }: Subject): Record<string, number | null> {
  const folder = scratchFolder({ "green.json": runWith("passed", [[0, 1]]) });
  const commands = {
    "a ranking": ["rank", SAMPLE],
    "a report": ["report", SAMPLE, "--out", join(folder, "report.html")],
    "the version": ["--version"],
    "a green run": ["rank", join(folder, "green.json")],
    "a missing file": ["rank", join(folder, "missing.json")],
    "a study with no known fault": ["evaluate", fixture("run.json")],
    "a wrong flag": ["rank", SAMPLE, "--loud"],
    "a wrong technique": ["rank", SAMPLE, "-t", "ochai"],
    "a wrong command": ["rnak"],
    "a recorded command that fails": ["record", "--", process.execPath, "-e", "process.exit(7)"],
  };
  return Object.fromEntries(Object.entries(commands).map(([name, args]) => [name, cli(...args).status]));
}
