/**
 * Zeller's delta debugging. Given items that together have some effect, finds a subset that still has it and
 * from which no single item can be dropped. Put the likeliest items first.
 *
 * If `goOn` turns false first, the result is the smallest subset so far, and is not `minimal`.
 */
export async function minimise<Item>(
  items: Item[],
  hasEffect: (subset: Item[]) => Promise<boolean>,
  goOn: () => boolean,
): Promise<{ items: Item[]; minimal: boolean }> {
  const tried = new Set<string>();
  const pick = (indices: number[]): Item[] => indices.map((index) => items[index] as Item);
  let kept = items.map((_, index) => index);
  let count = 2;

  search: while (kept.length > 1) {
    const edge = (part: number): number => Math.floor((part * kept.length) / count);
    const parts = Array.from({ length: count }, (_, part) => [edge(part), edge(part + 1)] as const);
    const subsets = parts.map(([from, to]) => kept.slice(from, to));
    const complements = parts.toReversed().map(([from, to]) => kept.toSpliced(from, to - from));
    for (const subset of [...subsets, ...complements]) {
      if (tried.has(subset.join())) continue;
      if (!goOn()) return { items: pick(kept), minimal: false };
      tried.add(subset.join());
      if (!(await hasEffect(pick(subset)))) continue;
      count = Math.min(subsets.includes(subset) ? 2 : Math.max(count - 1, 2), subset.length);
      kept = subset;
      continue search;
    }
    if (count === kept.length) break;
    count = Math.min(2 * count, kept.length);
  }
  return { items: pick(kept), minimal: true };
}
