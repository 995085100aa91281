/** What a dropped run is to the open one. */
import type { Element, Level, TestInfo } from "../../../pkg/generated/engine.js";
import { baseName } from "../ui/format.ts";
import type { Session } from "./session.ts";

/** `part`: more of the same run, such as a shard. `earlier`: the same suite, before some tests broke. */
export type Relation = "part" | "earlier" | "other";

export async function relationOf(dropped: Session, open: Session): Promise<Relation> {
  const [tests, openTests] = await Promise.all([dropped.fetchTests(), open.fetchTests()]);
  const sameTests = mostlyShared(titles(tests), titles(openTests));
  if (!sameTests || dropped.lacksOutcomes || open.lacksOutcomes)
    return (await ofSameCode(dropped, open)) ? "part" : "other";

  const [failed, failsNow] = [titles(tests.filter(hasFailed)), titles(openTests.filter(hasFailed))];
  const failedLess = failed.size < failsNow.size && [...failed].every((title) => failsNow.has(title));
  // A newer run with fewer failures is the next round of a fix.
  const isNewer = (dropped.main.modified ?? 0) > (open.main.modified ?? Infinity);
  return failedLess && !isNewer ? "earlier" : "other";
}

/** Whether the files that both runs cover have their code in the same places. */
async function ofSameCode(a: Session, b: Session): Promise<boolean> {
  const level: Level = a.hasLevel("function") ? "function" : "statement";
  const [ours, theirs] = await Promise.all([a.level(level), b.level(level)]);
  return mostlyShared(places(ours.elements, theirs.elements), places(theirs.elements, ours.elements));
}

/** Only the last part of a path counts, since two shards may trim different roots. */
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
