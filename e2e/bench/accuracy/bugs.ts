/** Bugs with known faults, and how far down a ranking those are. */
import {
  type Element,
  type EvaluateOptions,
  type Evaluation,
  type RankOptions,
  type Run,
  evaluate,
  load,
} from "faultlens";
import { allZips, catalog } from "../../study/shared-bugs.ts";

export interface KnownBug {
  name: string;
  /** The part of the name before its number. */
  project: string;
  run: Run;
  /** Function ids. */
  faults: Set<number>;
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
    yield { name: result.bug, project: result.bug.replace(/-\d+$/, ""), run, faults: new Set(faults) };
    run.dispose();
  }
}

/** The rank of the best-ranked faulty function. */
export function faultRank({ run, faults }: KnownBug, options: RankOptions): number {
  return run.rank(options).ranking.find(({ id }) => faults.has(id))!.rank;
}
