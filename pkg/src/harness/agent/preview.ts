// Short descriptions of values. They run no getter, proxy trap or `toString` of the user's.
import { types } from "node:util";
import { addSecret, isSecretProperty, MASK, mask } from "../../secrets/index.ts";

export const LONGEST_PREVIEW = 100;
const MOST_ITEMS = 6;
const DEEPEST = 2;
const LONGEST_STRING = 60;

// Taken before any test can replace them.
const { getOwnPropertyDescriptor, getPrototypeOf, keys, is } = Object;
const { stringify } = JSON;
const builtIn = (owner: object, name: string): ((self: object) => unknown) => {
  const { get, value } = getOwnPropertyDescriptor(owner, name) ?? {};
  return (self) => Reflect.apply(get ?? value, self, []);
};
const timeOf = builtIn(Date.prototype, "getTime");
const patternOf = builtIn(RegExp.prototype, "source");
const [mapSize, setSize] = [builtIn(Map.prototype, "size"), builtIn(Set.prototype, "size")];
const typedLength = builtIn(getPrototypeOf(Uint8Array.prototype) as object, "length");
const NativeDate = Date;

/** An own or inherited property, if it is plain data. */
function dataOf(owner: unknown, name: string): unknown {
  if (owner === null || (typeof owner !== "object" && typeof owner !== "function") || types.isProxy(owner))
    return undefined;
  const own = getOwnPropertyDescriptor(owner, name);
  return own ? own.value : dataOf(getPrototypeOf(owner), name);
}

function textOf(owner: unknown, name: string): string {
  const text = dataOf(owner, name);
  return typeof text === "string" ? text : "";
}

/** Enough is masked for a secret that starts in the part that is kept to be recognised. */
const maskedStart = (text: string): string => mask(text.slice(0, 2000));

/** Never ends in half of a surrogate pair. */
const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 3).replace(/[\ud800-\udbff]$/, "")}...` : text;

/** The code may go on to pass the value alone, so it is remembered. */
function isSecretUnder(name: unknown, value: unknown): boolean {
  const isSecret = typeof name === "string" && typeof value === "string" && isSecretProperty(name, value);
  if (isSecret) addSecret(value);
  return isSecret;
}

function property(owner: object, key: string, depth: number): string {
  const found = getOwnPropertyDescriptor(owner, key);
  if (found?.get || found?.set) return "(getter)";
  if (!isSecretUnder(key, found?.value)) return describe(found?.value, depth + 1);
  return stringify(MASK.repeat(3));
}

function listed(count: number, depth: number, item: (index: number) => string): string {
  const items = Array.from({ length: depth < DEEPEST ? Math.min(count, MOST_ITEMS) : 0 }, (_, index) =>
    item(index),
  );
  return [...items, ...(items.length < count ? ["..."] : [])].join(", ");
}

function describeObject(value: object, depth: number): string {
  if (types.isProxy(value)) return "Proxy";
  if (typeof value === "function") return `function ${textOf(value, "name")}`.trim();
  if (Array.isArray(value)) {
    // Headers also come as a list of names and values.
    const item = (index: number): string =>
      isSecretUnder(dataOf(value, `${index - 1}`), dataOf(value, `${index}`))
        ? stringify(MASK.repeat(3))
        : property(value, `${index}`, depth);
    return `[${listed(value.length, depth, item)}]`;
  }
  if (types.isDate(value)) return new NativeDate(timeOf(value) as number).toJSON() ?? "Invalid Date";
  if (types.isRegExp(value)) return `/${patternOf(value) as string}/`;
  if (types.isModuleNamespaceObject(value)) return "Module";
  const name = textOf(dataOf(getPrototypeOf(value), "constructor"), "name");
  if (types.isNativeError(value)) return `${name}: ${textOf(value, "message").split("\n")[0]}`;
  if (types.isMap(value)) return `${name}(${mapSize(value) as number})`;
  if (types.isSet(value)) return `${name}(${setSize(value) as number})`;
  if (types.isTypedArray(value)) return `${name}(${typedLength(value) as number})`;
  if (types.isPromise(value) || types.isBoxedPrimitive(value)) return name;
  const names = keys(value);
  const entry = (key = ""): string =>
    `${/^[\w$]+$/.test(key) ? key : stringify(key)}: ${property(value, key, depth)}`;
  return `${name === "Object" || !name ? "" : `${name} `}{${listed(names.length, depth, (index) => entry(names[index]))}}`;
}

function describe(value: unknown, depth: number): string {
  if (typeof value === "string") return stringify(cut(maskedStart(value), LONGEST_STRING));
  if (typeof value === "bigint") return `${value}n`;
  if (value === null || (typeof value !== "object" && typeof value !== "function"))
    return is(value, -0) ? "-0" : String(value);
  return describeObject(value, depth);
}

export const preview = (value: unknown): string => cut(mask(describe(value, 0)), LONGEST_PREVIEW);
