/** What a dropped run is to the open one. */
import type { Element, Level, TestInfo } from "../../../../pkg/generated/engine.js";
import { baseName } from "../../ui/format.ts";
import type { Session } from "../session.ts";
import type { Read } from "./reading.ts";

/** `part`: more of the same run, such as a shard. `earlier`: the same suite, before some tests broke. */
export type Relation = "part" | "earlier" | "other";

export async function relationOf(dropped: Session, open: Session, read: Read): Promise<Relation> {
  const [tests, openTests] = await Promise.all([dropped.fetchTests(), open.fetchTests()]);
  const sameTests = mostlyShared(titles(tests), titles(openTests));
  if (!sameTests || dropped.lacksOutcomes || open.lacksOutcomes)
    return (await areParts(dropped, open, read)) ? "part" : "other";

  const [failed, failsNow] = [titles(tests.filter(hasFailed)), titles(openTests.filter(hasFailed))];
  const failedLess = failed.size < failsNow.size && [...failed].every((title) => failsNow.has(title));
  // A newer run in which fewer still fail is the next round of a fix.
  const isNextRound = failed.size > 0 && (dropped.main.modified ?? 0) > (open.main.modified ?? Infinity);
  return failedLess && !isNextRound ? "earlier" : "other";
}

async function areParts(dropped: Session, open: Session, read: Read): Promise<boolean> {
  const level: Level = dropped.hasLevel("function") ? "function" : "statement";
  const [ours, theirs] = [(await dropped.level(level)).elements, (await open.level(level)).elements];
  const shared = places(ours, theirs);
  const unknown = (await unknowns(open)) + (await unknowns(dropped));
  if (shared.size > 0 ? !mostlyShared(shared, places(theirs, ours)) : unknown === 0) return false;

  const { session: joined } = await read([...open.entries, ...dropped.entries]);
  if (!joined || shared.size > 0) return joined !== undefined;
  if (joined.testCount <= open.testCount) return false;
  // Coverage lists only the files that a test loaded. Parts with no file in common are linked by their results.
  return joined.lacksOutcomes || (await unknowns(joined)) < unknown;
}

/** How many tests have no outcome. */
async function unknowns(session: Session): Promise<number> {
  return (await session.fetchTests()).filter(({ outcome }) => outcome === "unknown").length;
}

/** Where the code is, in the files that both cover. Shards may trim different roots, so only names count. */
function places(elements: Element[], others: Element[]): Set<string> {
  const fileOf = ({ file }: Element): string => baseName(file ?? "");
  const files = new Set(others.map(fileOf));
  const shared = elements.filter((element) => files.has(fileOf(element)));
  return new Set(shared.map((one) => `${fileOf(one)}:${one.line ?? one.name}:${one.column}`));
}

function mostlyShared(a: Set<string>, b: Set<string>): boolean {
  return [...a].filter((item) => b.has(item)).length > Math.min(a.size, b.size) / 2;
}

function titles(tests: TestInfo[]): Set<string> {
  return new Set(tests.map(({ name }) => name));
}

function hasFailed({ outcome }: TestInfo): boolean {
  return outcome === "failed";
}
