import type {
  Element,
  ElementId,
  RankOptions,
  Slice,
  StandingColumns,
  Standings,
  TestId,
} from "../../../pkg/generated/engine.js";
import type { Cause } from "../engine/cause.ts";
import type { CaseState } from "../engine/open-run.ts";
import type { Listed } from "../ui/format.ts";
import type { LevelInfo, Session } from "./session.ts";

/** An element together with its place in a ranking. */
export type Suspect = Listed & { [Field in keyof StandingColumns]: StandingColumns[Field][number] };

export interface Ranked extends Omit<Standings, "columns"> {
  /** Best first. */
  suspects: Suspect[];
  /** Those of them that a failing test ran. */
  reached: Suspect[];
  byId: Map<ElementId, Suspect>;
}

/** One consistent state of everything that the views show. */
export interface Snapshot extends Omit<CaseState, "standings">, LevelInfo {
  session: Session;
  options: RankOptions;
  ranked?: Ranked;
}

/** The run under the choices that its worker now holds. */
export async function takeSnapshot(session: Session, options: RankOptions, cause?: Cause): Promise<Snapshot> {
  const [level, { standings, ...state }] = await Promise.all([
    session.level(options.level ?? "function"),
    session.run.caseState(options, cause),
  ]);
  return {
    session,
    options,
    ...level,
    ...state,
    ranked: standings && withElements(standings, level.elements),
  };
}

/** Whether a test is one of the failures that are ranked. */
export function failsForCause({ cause, roles }: Snapshot, test: TestId): boolean {
  return cause.group ? cause.group.tests.includes(test) : roles[test] === "failing";
}

export function withElements({ columns, ...standings }: Standings, elements: Element[]): Ranked {
  const fields = Object.entries<unknown[]>({ ...columns });
  const suspects = columns.id.map((id, at) => {
    const suspect = Object.assign<Record<string, unknown>, unknown>({}, elements[id]);
    for (const [field, values] of fields) suspect[field] = values[at];
    return suspect as unknown as Suspect;
  });
  const reached = suspects.filter((suspect) => suspect.ef > 0);
  return { ...standings, suspects, reached, byId: new Map(suspects.map((suspect) => [suspect.id, suspect])) };
}

/** The matrix behind a ranking, cut to some of its suspects. */
export function sliceOf({ level, weights }: Ranked, suspects: Suspect[]): Slice {
  return { level, weights: weights ?? "calls", elements: suspects.map((suspect) => suspect.id) };
}

/** What people call the technique of a ranking. */
export function techniqueName({ techniques }: Snapshot, id: string): string {
  return techniques.find((info) => info.id === id)?.name ?? id;
}
