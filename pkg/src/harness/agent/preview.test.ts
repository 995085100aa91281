import assert from "node:assert/strict";
import { IncomingMessage } from "node:http";
import { Socket } from "node:net";
import { test } from "node:test";
import fc from "fast-check";
import { LONGEST_PREVIEW, preview } from "./preview.ts";

test("describes values as a person would write them", () => {
  class Cart {
    items = [{ price: 1 }];
  }
  class Element {
    localName = "a";
    getAttributeNames = (): string[] => ["href"];
    getAttribute = (): string => "/top";
  }
  const examples: [unknown, string][] = [
    ['a"b', '"a\\"b"'],
    [-0, "-0"],
    [10n, "10n"],
    [Symbol("s"), "Symbol(s)"],
    [Array(99).fill(1e15), `[${"1000000000000000, ".repeat(4)}...95 more]`],
    ["a ".repeat(100), `"${"a ".repeat(36)}..." (200 long)`],
    [{ $$typeof: Symbol.for("react.element"), type: Cart, props: { id: 7 } }, "<Cart id=7>"],
    [{ type: "Identifier", start: 0, loc: {}, parent: {}, name: "x" }, 'Identifier {name: "x"}'],
    [Object.assign(new IncomingMessage(new Socket()), { method: "GET", url: "/a?b=1" }), "GET /a?b=1"],
    [new Request("http://shop.test/a", { method: "PUT" }), "PUT http://shop.test/a"],
    [new Element(), '<a href="/top">'],
    [{ "a b": null }, '{"a b": null}'],
    [new Cart(), "Cart {items: [{price: 1}]}"],
    [new Map([[1, 2]]), "Map {1 => 2}"],
    [new TypeError("bad\nat x"), "TypeError: bad"],
    [new Date(0), "1970-01-01T00:00:00.000Z"],
    [new Date(NaN), "Invalid Date"],
    [Math.max, "function max"],
  ];
  for (const [value, expected] of examples) assert.equal(preview(value), expected);
});

test("shows first the properties that the code reads", () => {
  assert.equal(preview({ a: 1, b: 2, c: 3 }, { first: ["c", "d"] }), "{c: 3, a: 1, b: 2}");
});

test("runs no getter, proxy trap or toString", () => {
  const ran: string[] = [];
  const spy = (name: string) => (): string => (ran.push(name), "");
  const spied = <T extends object>(owner: T, ...names: PropertyKey[]): T => {
    for (const name of names)
      Object.defineProperty(owner, name, { get: spy(String(name)), enumerable: true });
    return owner;
  };
  const traps = new Proxy({}, { get: (_, name) => spy(String(name)) });
  const revoked = Proxy.revocable([], {});
  revoked.revoke();
  const values = [
    spied({}, "total", "constructor", Symbol.toStringTag, Symbol.toPrimitive),
    { toString: spy("toString"), toJSON: spy("toJSON"), valueOf: spy("valueOf") },
    Object.create(spied({}, "constructor")),
    Object.create(new Proxy({}, traps)),
    new Proxy({}, traps),
    new Proxy(() => undefined, traps),
    revoked.proxy,
    spied([], 0),
    spied(() => undefined, "name"),
    spied(new Error(), "message", "name"),
    spied(new Map(), "size"),
    spied(new Date(0), "getTime", "toJSON"),
    spied(/a/, "source", "flags"),
    spied(new Uint8Array(1), "length"),
  ];
  for (const value of values) preview([value, { value }]);
  assert.deepEqual(ran, []);
});

test("is short and well formed for any value, a cycle too", () => {
  const cycle: unknown[] = [];
  cycle.push(cycle);
  assert.equal(preview(cycle), "[[[[...1 more]]]]");
  const anything = fc.anything({
    withMap: true,
    withDate: true,
    withNullPrototype: true,
    stringUnit: "grapheme",
  });
  const property = fc.property(anything, (value) => {
    const text = preview(value);
    assert.ok(text.length <= LONGEST_PREVIEW && !/\p{Surrogate}/u.test(text), text);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
