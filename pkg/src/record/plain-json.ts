// Taken before any test can fake it.
const { stringify } = JSON;

function asItIs(this: Record<string, unknown>, key: string): unknown {
  return this[key];
}

/** The JSON of plain data, even while a test has given every array or object a `toJSON`. */
export function plainJson(value: object): string {
  return "toJSON" in [] ? stringify(value, asItIs) : stringify(value);
}
