/** Ochiai as a careful developer would write it in plain JavaScript. Prints the top function's file:line. */
import { gunzipSync } from "node:zlib";
import { neededMembers } from "./members.ts";

type Counters = Record<string, { f: Record<string, number> }>;
type Maps = Record<string, { fnMap: Record<string, { line: number }> }>;

const members = neededMembers(process.argv[2]!);
const text = (name: string): string => gunzipSync(members[`${name}.json.zip`]!).toString();
const json = <T>(name: string): T => JSON.parse(text(`only_test_changes/${name}`)) as T;

function titles(variant: string): Record<"passes" | "failures", Set<string>> {
  const log = text(`${variant}/test_results`);
  const report = JSON.parse(log.slice(log.search(/\{\s*"stats"/), log.lastIndexOf("}") + 1));
  const of = (entries: { fullTitle: string }[]): Set<string> =>
    new Set(entries.map((entry) => entry.fullTitle));
  return { passes: of(report.passes), failures: of(report.failures) };
}

const [now, before] = [titles("only_test_changes"), titles("buggy")];
const maps = JSON.parse(json<string>("maps")) as Maps;
const startUp = json<Counters>("init");
const zeros = (file: string): Uint32Array => new Uint32Array(Object.keys(maps[file]!.fnMap).length + 1);
const hits = new Map(Object.keys(maps).map((file) => [file, { ef: zeros(file), ep: zeros(file) }]));

let failing = 0;
for (const [id, title] of Object.entries(json<Record<string, string>>("testMap"))) {
  const failed = now.failures.has(title) && !before.failures.has(title);
  if (!failed && !now.passes.has(title)) continue;
  failing += Number(failed);
  const counters = json<Counters>(`test_cov/${id}`);
  for (const file in counters) {
    const [calls, tally] = [counters[file]!.f, hits.get(file)![failed ? "ef" : "ep"]];
    const earlier = id === "test_1" ? startUp[file]?.f : undefined;
    for (let key = 1; key < tally.length; key++) if (calls[key]! > (earlier?.[key] ?? 0)) tally[key]!++;
  }
}

const ranking = [...hits].flatMap(([file, { ef, ep }]) =>
  Object.entries(maps[file]!.fnMap).map(([key, { line }]) => {
    const [failed, passed] = [ef[+key]!, ep[+key]!];
    return { place: `${file}:${line}`, score: failed && failed / Math.sqrt(failing * (failed + passed)) };
  }),
);
console.log(ranking.sort((a, b) => b.score - a.score)[0]?.place);
