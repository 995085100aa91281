/** The fields of every result, each with the JSON types that it was seen to have. */
import { join } from "node:path";
import { smallStudy } from "../study/small-bugs.ts";
import { OWN_INPUTS, SAMPLE, type Subject, runFile } from "./subject.ts";

/** From a path, such as `rank.ranking[].line`, to types, such as `null number`. */
export type Shapes = Record<string, string>;

const EXPLAINED = ["combined", "ochiai", "ochiai:all", "wenfl", "sequences-max:ochiai"];

export async function shapes({ api, cli }: Subject): Promise<Shapes> {
  const seen = new Map<string, Set<string>>();
  const see = (path: string, value: unknown): void => {
    if (value === undefined) return;
    const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
    seen.set(path, (seen.get(path) ?? new Set()).add(type));
    if (Array.isArray(value)) for (const item of value) see(`${path}[]`, item);
    else if (type === "object" && !ArrayBuffer.isView(value)) {
      for (const [key, field] of Object.entries(value as object)) see(`${path}.${key}`, field);
    }
  };

  for (const inputs of Object.values(OWN_INPUTS)) {
    const run = await api.load(inputs);
    see("inventory", run.inventory);
    see("selection", run.selection);
    see("summary", run.summary());
    see("tests", run.tests());
    see("elements", run.elements());
    see("techniques", run.techniques());
    see("exportRun", run.exportRun("tcm"));
    see("exportRanking", run.exportRanking("table"));
    for (const technique of run.summary().hasCalls ? EXPLAINED : EXPLAINED.slice(0, -1)) {
      const report = run.rank({ technique });
      see("rank", report);
      for (const { id } of report.ranking.slice(0, 3)) see("explain", run.explain(id, { technique }));
    }
  }

  const folder = smallStudy();
  const [bugs, catalog] = [join(folder, "bugs"), join(folder, "catalog.json")];
  see(
    "evaluate",
    await api.evaluate([bugs], { catalog, techniques: ["ochiai", "wnfl"], perFailingTest: true }),
  );
  const printed = (...args: string[]): unknown => JSON.parse(cli(...args).stdout);
  see("faultlens rank", printed("rank", SAMPLE, "-t", "dstar", "--format", "json"));
  see("faultlens rank sarif", printed("rank", runFile("mocha"), "--format", "sarif"));
  see(
    "faultlens evaluate",
    printed("evaluate", bugs, "--catalog", catalog, "-t", "ochiai", "--format", "json"),
  );
  see("faultlens techniques", printed("techniques", "--format", "json"));
  return Object.fromEntries([...seen].map(([path, types]) => [path, [...types].sort().join(" ")]));
}
