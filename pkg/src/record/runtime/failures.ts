// Learns what it can about errors, without ever throwing one of its own inside a runner.
import type { Failure } from "../protocol.ts";
import type { Host } from "./host.ts";

const MAX_VALUE_LENGTH = 200;
/** How much of two long values is kept before their first difference. */
const CONTEXT = 20;
const ESCAPE = "\x1b";
const COLOUR = new RegExp(`${ESCAPE}\\[[\\d;]*m`, "g");

interface Comparison {
  expected?: unknown;
  actual?: unknown;
}

/** Jest keeps what was compared in `matcherResult`. Vitest has made it text already if there is a `diff`. */
type Thrown = Error & Comparison & { matcherResult?: Comparison; diff?: string };

/** Anything can be thrown, and reading it can throw again. */
function textFrom(read: () => unknown): string | undefined {
  try {
    const value = read();
    return typeof value === "string" ? value : undefined;
  } catch {
    return undefined;
  }
}

export function messageOf(error: unknown): string | undefined {
  return textFrom(() => (typeof error === "string" ? error : (error as Error).message));
}

function comparedValue(error: Thrown, side: keyof Comparison, host: Host): string | undefined {
  return textFrom(() => {
    const { [side]: value, expected, actual } = error.matcherResult ?? error;
    if (expected === actual) return undefined;
    const isText = typeof error.diff === "string" && /\n/.test(error.diff);
    // Once it is cut, a secret may have lost the name or the prefix that gives it away.
    return isText ? withColoursSpelledOut(value as string, host) : host.mask(host.inspect(value));
  });
}

/** The journal drops colour codes, but here they may be the difference. They stay out if they could split a secret. */
function withColoursSpelledOut(text: string, host: Host): string {
  const plain = text.replace(COLOUR, "");
  const masked = host.mask(plain);
  return masked === plain ? text.replaceAll(ESCAPE, "\\x1B") : masked;
}

/** Each on one line, unless only their white space differs. */
function compacted(values: (string | undefined)[]): (string | undefined)[] {
  const compact = values.map((value) => value?.replace(/\s*\n\s*/g, " "));
  return compact[0] === compact[1] ? values : compact;
}

/** Long values are cut so as to keep the place where they first differ. */
function comparison(error: Thrown, host: Host): Pick<Failure, keyof Comparison> {
  const [expected, actual] = compacted([
    comparedValue(error, "expected", host),
    comparedValue(error, "actual", host),
  ]);
  let common = 0;
  while (expected && common < expected.length && expected[common] === actual?.[common]) common++;
  const start = common < MAX_VALUE_LENGTH - CONTEXT ? 0 : common - CONTEXT;
  const cut = (whole: string | undefined): string | undefined => {
    const text = whole && start > 0 ? `…${whole.slice(start)}` : whole;
    return text && text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH - 1)}…` : text;
  };
  return { expected: cut(expected), actual: cut(actual) };
}

export function describeFailure(error: unknown, host: Host): Failure {
  const stack = textFrom(() => (error as Error).stack);
  return {
    message: messageOf(error) ?? textFrom(() => host.inspect(error)) ?? "",
    stack: stack && (textFrom(() => host.correctStack(stack)) ?? stack),
    name: textFrom(() => (error as Error).name),
    ...comparison(error as Thrown, host),
  };
}

/** Assertion libraries and most classes of errors call `Error.captureStackTrace` as they make an error. */
export function watchErrors(errors: ErrorConstructor, onMade: (error: unknown) => void): void {
  if (!Object.getOwnPropertyDescriptor(errors, "captureStackTrace")?.writable) return;
  errors.captureStackTrace = new Proxy(errors.captureStackTrace, {
    apply: function apply(capture, _self, [error, above]: [object, unknown]): void {
      // Frames down to the given function are left out, which hides this one.
      capture(error, typeof above === "function" ? above : apply);
      onMade(error);
    },
  });
}
