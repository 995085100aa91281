/** Remembers the result for the latest arguments, so that scrolling a list does not sort it again. */
export function memo<Args extends unknown[], T>(compute: (...args: Args) => T): (...args: Args) => T {
  let last: { args: Args; value: T } | undefined;
  return (...args) => {
    if (!last?.args.every((arg, index) => arg === args[index])) last = { args, value: compute(...args) };
    return last.value;
  };
}

/** Keeps every result for as long as its first argument lives. */
export function memoPer<Owner extends object, Key, Result>(
  compute: (owner: Owner, key: Key) => Result,
): (owner: Owner, key: Key) => Result {
  const kept = new WeakMap<Owner, Map<Key, Result>>();
  return (owner, key) => {
    const results = kept.get(owner) ?? new Map<Key, Result>();
    if (!results.has(key)) kept.set(owner, results.set(key, compute(owner, key)));
    return results.get(key) as Result;
  };
}
