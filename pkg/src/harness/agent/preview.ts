// Short descriptions of values. They run no getter, proxy trap or `toString` of the user's.
import { types } from "node:util";
import { addSecret, isSecretProperty, MASK, mask } from "../../secrets/index.ts";
import { classesOf, dataOf, descriptorOf, textOf } from "./properties.ts";

export const LONGEST_PREVIEW = 100;
/** For a value that the user has asked for. */
export const LONGEST_ANSWER = 400;
/** Kept free for saying how much is left out. */
const ROOM_FOR_COUNT = 25;
const DEEPEST = 3;
/** Where a node of a syntax tree stands says little about it. */
const NODE_INTERNALS = /^(type|start|end|range|loc|parent|extra|raw|tokens|\w*[cC]omments)$/;

// Taken before any test can replace them.
const { getOwnPropertyDescriptor, getPrototypeOf, keys, is } = Object;
const { stringify } = JSON;
const builtIn = <Result>(owner: object, name: string): ((self: object) => Result) => {
  const { get, value } = getOwnPropertyDescriptor(owner, name) ?? {};
  return (self) => Reflect.apply(get ?? value, self, []) as Result;
};
const timeOf = builtIn<number>(Date.prototype, "getTime");
const patternOf = builtIn<string>(RegExp.prototype, "source");
const [mapSize, setSize] = [builtIn<number>(Map.prototype, "size"), builtIn<number>(Set.prototype, "size")];
const mapEntries = builtIn<Iterator<unknown[], undefined>>(Map.prototype, "entries");
const setValues = builtIn<Iterator<unknown>>(Set.prototype, "values");
const typedLength = builtIn<number>(getPrototypeOf(Uint8Array.prototype) as object, "length");
const NativeDate = Date;

interface Style {
  /** About how many characters the description may have. */
  room: number;
  depth: number;
  /** The names of the properties to show first. */
  first: string[];
}

/** Never ends in half of a surrogate pair. */
const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 3).replace(/[\ud800-\udbff]$/, "")}...` : text;

/** The code may go on to pass the value alone, so it is remembered. */
function isSecretUnder(name: unknown, value: unknown): boolean {
  const isSecret = typeof name === "string" && typeof value === "string" && isSecretProperty(name, value);
  if (isSecret) addSecret(value);
  return isSecret;
}

const named = (name: unknown, value: unknown, style: Style): string =>
  isSecretUnder(name, value) ? stringify(MASK.repeat(3)) : describe(value, style);

function property(owner: object, key: string, style: Style, name: unknown = key): string {
  const found = descriptorOf(owner, key);
  return found?.get || found?.set ? "(getter)" : named(name, found?.value, style);
}

/** As many items as there is room for, and how many are left out. */
function listed(
  count: number,
  style: Style,
  item: (index: number, style: Style) => string,
  gap = ", ",
): string {
  const items: string[] = [];
  for (let { room } = style; style.depth < DEEPEST && items.length < count;) {
    // No item may take all the room from those after it.
    const share = items.length + 1 < count ? room / 2 : room;
    const text = item(items.length, { ...style, depth: style.depth + 1, room: share });
    room -= text.length + gap.length;
    if (room < 0 && (items.length > 0 || style.depth > 0)) break;
    items.push(text);
  }
  return [...items, ...(items.length < count ? [`...${count - items.length} more`] : [])].join(gap);
}

function properties(owner: object, names: string[], style: Style, [sign, gap] = [": ", ", "]): string {
  const sorted = [...new Set([...style.first.filter((name) => names.includes(name)), ...names])];
  const entry = (index: number, inner: Style): string => {
    const key = sorted[index] ?? "";
    return `${/^[\w$-]+$/.test(key) ? key : stringify(key)}${sign}${property(owner, key, inner)}`;
  };
  return listed(sorted.length, style, entry, gap);
}

function tag(name: string, attributes: object, style: Style): string {
  const names = types.isProxy(attributes) ? [] : keys(attributes).filter((key) => key !== "children");
  return `<${`${name} ${properties(attributes, names, style, ["=", " "])}`.trim()}>`;
}

const componentName = (type: unknown): string =>
  typeof type === "string"
    ? type
    : textOf(type, "displayName") ||
      textOf(type, "name") ||
      (type ? componentName(dataOf(type, "render") ?? dataOf(type, "type")) : "");

interface DomElement {
  localName: string;
  getAttributeNames(): string[];
  getAttribute(name: string): string;
}

/** Objects that are mostly internals. The getters that this runs are the platform's. */
function describeFamiliar(value: object, classes: string[], style: Style): string | undefined {
  const [marker, props] = [dataOf(value, "$$typeof"), dataOf(value, "props")];
  if (typeof marker === "symbol" && props) return tag(componentName(dataOf(value, "type")), props, style);
  if (classes.includes("Element") && dataOf(value, "getAttributeNames")) {
    const element = value as DomElement;
    const attributes = element.getAttributeNames().map((name) => [name, element.getAttribute(name)]);
    return tag(element.localName, Object.fromEntries(attributes) as object, style);
  }
  if (classes.includes("Request") && dataOf(value, "arrayBuffer")) {
    const { method, url } = value as Request;
    return `${method} ${url}`;
  }
  if (classes.includes("IncomingMessage") || classes.includes("OutgoingMessage")) {
    const path = textOf(value, "originalUrl") || textOf(value, "url") || textOf(value, "path");
    if (path) return `${textOf(value, "method")} ${path}`;
    return `${classes[0]} ${property(value, "statusCode", style)}`;
  }
  const type = textOf(value, "type");
  if (!/^[A-Z]\w+$/.test(type) || !(dataOf(value, "loc") ?? dataOf(value, "range"))) return undefined;
  const isShown = (key: string): boolean => !NODE_INTERNALS.test(key);
  const room = style.room - type.length;
  return style.depth > 1
    ? type
    : `${type} {${properties(value, keys(value).filter(isShown), { ...style, room })}}`;
}

function describeObject(value: object, style: Style): string {
  if (types.isProxy(value)) return "Proxy";
  if (typeof value === "function") return `function ${textOf(value, "name")}`.trim();
  // Headers also come as a list of names and values.
  if (Array.isArray(value))
    return `[${listed(value.length, style, (at, inner) => property(value, `${at}`, inner, dataOf(value, `${at - 1}`)))}]`;
  if (types.isDate(value)) return new NativeDate(timeOf(value)).toJSON() ?? "Invalid Date";
  if (types.isRegExp(value)) return `/${patternOf(value)}/`;
  if (types.isModuleNamespaceObject(value)) return "Module";
  const classes = classesOf(value);
  const name = classes.find(Boolean) ?? "";
  if (types.isNativeError(value) || classes.includes("Error"))
    return `${name}: ${textOf(value, "message").split("\n")[0]}`;
  if (types.isMap(value)) {
    const entries = mapEntries(value);
    const entry = (_: number, inner: Style): string => {
      const [key, item] = entries.next().value ?? [];
      return `${describe(key, inner)} => ${named(key, item, inner)}`;
    };
    return `${name} {${listed(mapSize(value), style, entry)}}`;
  }
  if (types.isSet(value)) {
    const items = setValues(value);
    return `${name} {${listed(setSize(value), style, (_, inner) => describe(items.next().value, inner))}}`;
  }
  if (types.isTypedArray(value)) return `${name}(${typedLength(value)})`;
  if (types.isPromise(value) || types.isBoxedPrimitive(value)) return name;
  const prefix = name === "Object" || !name ? "" : `${name} `;
  const room = style.room - prefix.length;
  return (
    describeFamiliar(value, classes, style) ??
    `${prefix}{${properties(value, keys(value), { ...style, room })}}`
  );
}

function describe(value: unknown, style: Style): string {
  if (typeof value === "string") {
    // Enough is masked for a secret that starts in the part that is kept to be recognised.
    const whole = mask(value.slice(0, 2000));
    const shown = cut(whole, Math.max(Math.floor(style.room), ROOM_FOR_COUNT));
    return stringify(shown) + (shown === whole ? "" : ` (${value.length} long)`);
  }
  if (typeof value === "bigint") return `${value}n`;
  if (value === null || (typeof value !== "object" && typeof value !== "function"))
    return is(value, -0) ? "-0" : String(value);
  try {
    return describeObject(value, style);
  } catch {
    // It only looked like one of the platform's objects.
    return "Object";
  }
}

export interface PreviewOptions {
  /** What the code calls the value, which may show that it is a secret. */
  name?: string;
  /** The names of the properties to show first. */
  first?: string[];
  longest?: number;
}

export function preview(
  value: unknown,
  { name, first = [], longest = LONGEST_PREVIEW }: PreviewOptions = {},
): string {
  return cut(mask(named(name, value, { room: longest - ROOM_FOR_COUNT, depth: 0, first })), longest);
}
