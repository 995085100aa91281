/** Bugs with known faults, and how far down a ranking those are. */
import { type Element, type EvaluateOptions, type Evaluation, type Run, evaluate, load } from "faultlens";
import { allZips, catalog } from "../../study/shared-bugs.ts";

export interface KnownBug {
  name: string;
  run: Run;
  /** Function ids. */
  faults: Set<number>;
}

export interface Scored {
  score: number;
  faulty: boolean;
  /** Own statements plus one. */
  size: number;
}

export interface Effort {
  rank: number;
  wastedStatements: number;
}

export interface BugSet {
  inputs: string[];
  options: EvaluateOptions;
}

export const bugsJs = (): BugSet => ({ inputs: allZips(), options: { catalog: catalog() } });

export const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export const rounded = (value: number): number => Number(value.toFixed(2));

export const study = ({ inputs, options }: BugSet, techniques: string[]): Promise<Evaluation> =>
  evaluate(inputs, { ...options, techniques });

/** The bugs whose faults a failing test runs, one in memory at a time. */
export async function* reachableBugs(set: BugSet): AsyncGenerator<KnownBug> {
  const place = ({ file, line, column }: Element): string => `${file}:${line}:${column}`;
  for (const input of set.inputs) {
    const [result] = (await study({ ...set, inputs: [input] }, ["ochiai"])).bugs;
    if (!result?.reachable) continue;
    const run = await load(input);
    const places = new Set(result.faults.map(place));
    const faults = run.elements().flatMap((element, id) => (places.has(place(element)) ? [id] : []));
    yield { name: result.bug, run, faults: new Set(faults) };
    run.dispose();
  }
}

/** As `faultlens evaluate` measures it, for scores that the engine did not give. */
export function effort(suspects: Scored[]): Effort {
  const best = Math.max(...suspects.filter(({ faulty }) => faulty).map(({ score }) => score));
  const total = { rank: 0.5, wastedStatements: 0 };
  for (const { score, faulty, size } of suspects) {
    const share = Math.abs(score - best) <= 1e-12 * best ? 0.5 : Number(score > best);
    total.rank += share;
    if (!faulty) total.wastedStatements += share * size;
  }
  return total;
}

export function summary(efforts: Effort[]): Record<string, number> {
  const within = (top: number): number => efforts.filter(({ rank }) => rank <= top).length;
  return {
    "mean rank": rounded(mean(efforts.map(({ rank }) => rank))),
    first: within(1),
    "top 5": within(5),
    "wasted statements": rounded(mean(efforts.map(({ wastedStatements }) => wastedStatements))),
  };
}
