/** The part of tape that the benchmark's suites use, on top of node:test. The first failed assertion ends a test. */
import assert from "node:assert";
import { type TestContext, test } from "node:test";

type Body = (t: object) => void;
type Definition = [name: string, body: Body] | [name: string, options: { skip?: unknown }, body: Body];
type Register = (name: string, options: object, run: (context: TestContext) => Promise<void>) => unknown;

const PATIENCE_MS = 2000;

const falsy = (value: unknown, message?: string): void => assert.ok(!value, message);
const nothing = (): void => undefined;

const ASSERTIONS = {
  ok: assert.ok,
  true: assert.ok,
  notOk: falsy,
  false: falsy,
  equal: assert.strictEqual,
  strictEqual: assert.strictEqual,
  notEqual: assert.notStrictEqual,
  deepEqual: assert.deepStrictEqual,
  same: assert.deepStrictEqual,
  notSame: assert.notDeepStrictEqual,
  deepLooseEqual: assert.deepEqual,
  match: assert.match,
  // To tape, a string in second place is the assertion's title.
  throws: (act: () => void, expected: RegExp | string) =>
    typeof expected === "string" ? assert.throws(act) : assert.throws(act, expected),
  doesNotThrow: (act: () => void) => act(),
  fail: assert.fail,
  pass: nothing,
  skip: nothing,
} as Record<string, (...values: unknown[]) => void>;

/** Runs a test's body until it ends, and gives the subtests that it defined. */
function runBody(body: Body, context: TestContext): Promise<Definition[]> {
  const subtests: Definition[] = [];
  let timer: NodeJS.Timeout;
  return new Promise<Definition[]>((resolve, reject) => {
    let planned: number | undefined;
    let made = 0;
    let hasEnded = false;
    let hasReturned = false;
    // A body may still throw after it calls `end`, so the test lasts at least until the body returns.
    const end = (): void => {
      hasEnded = true;
      if (hasReturned) resolve(subtests);
    };
    const assertions = Object.entries(ASSERTIONS).map(([name, check]) => [
      name,
      (...values: unknown[]) => {
        if (!(values.at(-1) as { skip?: unknown } | undefined)?.skip) check(...values);
        if (++made === planned) end();
      },
    ]);
    body({
      ...Object.fromEntries(assertions),
      end,
      comment: nothing,
      plan: (count: number) => (planned = made + count),
      teardown: (clean: () => void) => context.after(clean),
      intercept(object: Record<string, unknown>, key: string, { value }: { value: unknown }) {
        const original = object[key];
        context.after(() => void (object[key] = original));
        object[key] = value;
      },
      test(...definition: Definition) {
        subtests.push(definition);
        end();
      },
    });
    hasReturned = true;
    if (hasEnded) resolve(subtests);
    else timer = setTimeout(() => reject(new Error("the test did not end")), PATIENCE_MS);
  }).finally(() => clearTimeout(timer));
}

function define(register: Register, definition: Definition): unknown {
  const skip = definition.length === 3 && Boolean(definition[1].skip);
  return register(definition[0], { skip }, async (context) => {
    for (const subtest of await runBody(definition.at(-1) as Body, context)) {
      await define(context.test.bind(context), subtest);
    }
  });
}

export const tape = Object.assign((...definition: Definition) => define(test, definition), { skip: nothing });
