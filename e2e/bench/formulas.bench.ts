/** Compares every formula that FLITSR also has, score by score, on a real matrix. Needs `pip install flitsr`. */
import { execFileSync } from "node:child_process";
import { load } from "faultlens";
import { bugZip } from "../support/data.ts";

/** FLITSR's names, where they are not ours with underscores. */
const RENAMED: Record<string, string> = {
  "arithmetic-mean": "arith_mean",
  "geometric-mean": "geometric",
  "harmonic-mean": "harmonic",
  op2: "naish2",
  "simple-matching": "simpl_match",
};

const SCORE_WITH_FLITSR = `
import json, sys
from flitsr.suspicious import Suspicious
hits = json.load(sys.stdin)
score = lambda name, h: str(Suspicious(h["ef"], h["ef"] + h["nf"], h["ep"], h["ep"] + h["np"]).execute(name))
json.dump({name: [score(name, h) for h in hits] for name in Suspicious.getNames(True)}, sys.stdout)`;

const [bug = "Hexo-7"] = process.argv.slice(2);
const run = await load(bugZip(bug));
const ranked = (technique: string): ReturnType<typeof run.rank>["ranking"] =>
  run.rank({ technique }).ranking.toSorted((a, b) => a.id - b.id);
const input = JSON.stringify(ranked("ochiai"));
const theirs = JSON.parse(
  execFileSync("python3", ["-c", SCORE_WITH_FLITSR], { input, encoding: "utf8" }),
) as Record<string, string[]>;

const equal: string[] = [];
const differences: Record<string, { functions: number; example: string }> = {};
for (const { id } of run.techniques()) {
  const scores = theirs[RENAMED[id] ?? id.replace("-", "_")]?.map((score) =>
    Number(score.replace("inf", "Infinity")),
  );
  if (!scores) continue;
  const differing = ranked(id).filter(
    ({ id, score }) => score.toPrecision(10) !== scores[id]!.toPrecision(10),
  );
  const [worst] = differing.toSorted((a, b) => b.ef - a.ef);
  if (worst) {
    const { ef, ep, nf, np, score } = worst;
    const example = `ef ${ef}, ep ${ep}, nf ${nf}, np ${np}: ours ${score.toPrecision(4)}, theirs ${scores[worst.id]!.toPrecision(4)}`;
    differences[id] = { functions: differing.length, example };
  } else equal.push(id);
}
console.log(
  `${equal.length} formulas agree on all ${run.elements().length} functions of ${bug}: ${equal.join(", ")}.`,
);
console.table(differences);
