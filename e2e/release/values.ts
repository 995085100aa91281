/** What the published techniques give. `combined`, failure groups and text for people are free to improve. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { RankOptions, RankingReport, Run } from "faultlens";
import { smallStudy } from "../study/small-bugs.ts";
import { scratchFolder } from "../support/cli.ts";
import { DIARY, type Subject, fixture, runFile } from "./subject.ts";

const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);

const rows = ({ ranking }: RankingReport): unknown[] =>
  ranking.map(({ id, rank, score, file, line, column, ef, ep, nf, np, faulty }) => [
    [id, rank, Number(score).toPrecision(10), faulty],
    [file, line, column, ef, ep, nf, np],
  ]);

/** A digest of the whole ranking, after a few figures that show what changed. */
function described(report: RankingReport): string {
  const { technique, level, weights, tests, ranking } = report;
  const totals = `${tests.failed} failed, ${tests.passed} passed, ${tests.setAside} set aside`;
  return `${technique} ${level} ${weights}; ${totals}; #${ranking[0]?.id} of ${ranking.length}; ${digest(rows(report))}`;
}

/** For each input, its rankings under every technique in `ids`, and under each option. */
export async function rankings({ api }: Subject, inputs: Record<string, string[]>, ids: string[]) {
  const found: Record<string, Record<string, string>> = {};
  for (const [name, paths] of Object.entries(inputs)) {
    const run = await api.load(paths);
    found[name] = rankingsOf(run, ids);
    run.dispose();
  }
  return found;
}

function rankingsOf(run: Run, ids: string[]): Record<string, string> {
  const ranked = (options: RankOptions): string => {
    try {
      return described(run.rank(options));
    } catch (error) {
      return (error as { code: string }).code;
    }
  };
  const all = (pattern: RegExp): string =>
    digest(ids.filter((id) => id !== "combined" && pattern.test(id)).map((id) => ranked({ technique: id })));
  return {
    ochiai: ranked({ technique: "ochiai" }),
    statements: ranked({ technique: "ochiai", level: "statement" }),
    files: ranked({ technique: "ochiai:ef", level: "file" }),
    "by calls": ranked({ technique: "wenfl", weights: "calls" }),
    "by stacks": ranked({ technique: "jaccard:e", weights: "stacks" }),
    "ties split": ranked({ technique: "op2", tieBreak: "calls" }),
    "DStar at zero": ranked({ technique: "dstar", dstarAtZero: "numerator" }),
    typed: ranked({ technique: "ef^2/(ep+nf+1)" }),
    "formulas and graph techniques": all(/^[^:]*$/),
    "count variants": all(/^(ochiai|dstar|tarantula|gp13|zoltar):/),
    sequences: all(/^sequences(-max)?:(ochiai|dstar)$/),
  };
}

/** What each flag does to the output of the command line. */
export function flagEffects({ cli }: Subject): Record<string, string> {
  const rank = (input: string, flags: string, ...more: string[]): [string, string] => {
    const { stdout } = cli("rank", input, "--format", "json", "-t", "dstar:ef", ...flags.split(" "), ...more);
    return [`rank ${flags}`, described(JSON.parse(stdout))];
  };
  const exported = (name: string): [string, string] => {
    const out = join(scratchFolder(), name);
    cli("export", fixture("run.json"), "--out", out);
    return [`export ${name}`, digest(readFileSync(out, "utf8"))];
  };
  const [mocha, study] = [runFile("mocha"), smallStudy()];
  const earlier = scratchFolder({ "old.csv": "test,outcome\na shared sheet shows units,failed\n" });
  const evaluate = (...flags: string[]): string =>
    cli("evaluate", join(study, "bugs"), "--catalog", join(study, "catalog.json"), ...flags).stdout;
  const { summary, comparisons } = JSON.parse(evaluate("-t", "ochiai", "-t", "wnfl", "--format", "json"));
  const { meanRank, top1, meanExam, meanWastedEffort, meanWastedStatements } = summary.wnfl;
  return Object.fromEntries([
    rank(mocha, "--top 3 --weights calls --tie-break calls --jobs 1 --quiet"),
    rank(mocha, "--level statement --exclude src/parser.ts --exclude-test addresses"),
    rank(mocha, "--level file --failing units --dstar-at-zero zero"),
    rank(mocha, "--baseline", join(earlier, "old.csv")),
    rank(DIARY, "--no-baseline"),
    rank(fixture("run.json"), "--group 1"),
    exported("matrix.tcm"),
    exported("matrix.csv"),
    ["rank --format csv", cli("rank", fixture("run.json"), "-t", "ochiai", "--format", "csv").stdout],
    [
      "evaluate",
      [meanRank, top1, meanExam, meanWastedEffort, meanWastedStatements, comparisons[0].ties].join(),
    ],
    ["evaluate --format csv", evaluate("-t", "ochiai", "--format", "csv")],
  ]);
}
