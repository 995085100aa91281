/* eslint-disable -- odd code is the point */
// Each export is run as a test, and checks something that careless instrumentation would change.
const assert = require("node:assert");
const { promisify } = require("node:util");
const vm = require("node:vm");

exports.functionText = () => {
  const add = (a, b) => a + b;
  async function* pairs(list) { for await (const x of list) yield [x, x]; }
  assert.equal(String(add), "(a, b) => a + b");
  assert.equal(String(pairs), "async function* pairs(list) { for await (const x of list) yield [x, x]; }");
  assert.equal(String(class { size = 1; half() { return this.size / 2 } }), "class { size = 1; half() { return this.size / 2 } }");
  assert.equal(vm.runInNewContext(`(${add})(1, 2)`), 3);
  assert.match(String(Function.prototype.toString), /\[native code\]/);
};

exports.namesAndLengths = () => {
  const first = () => {}, second = (a, b) => {}, Third = class {};
  class Widget { static make = () => {}; #hidden = () => {}; onClick = function () {}; hidden = this.#hidden; }
  const widget = new Widget();
  assert.deepEqual(
    [first, second, Third, Widget.make, widget.onClick, widget.hidden].map((f) => f.name),
    ["first", "second", "Third", "make", "onClick", "#hidden"],
  );
  assert.equal(second.length, 2);
};

exports.directives = () => {
  function strict() { "use strict"
    return this }
  function onlyDirective() { "use strict" }
  assert.equal(strict(), undefined);
  assert.equal(onlyDirective(), undefined);
  assert.equal((function () { return this; })(), globalThis);
};

exports.hoisting = () => {
  function redeclared() { var twice; function twice() { return 1; } return twice(); }
  function duplicated() { "use strict"; function a() { return 1; } function a() { return 2; } return a(); }
  function shadowed(a) { function a() { return 3; } return a(); }
  function hoisted() { return later(); function later() { return 4; } }
  function overridden() { { function a() { return 5; } } function a() { return 0; } return a(); }
  assert.deepEqual([redeclared(), duplicated(), shadowed(0), hoisted(), overridden()], [1, 2, 3, 4, 5]);
};

exports.noSemicolons = () => {
  let log = []
  const push = x => log.push(x)
  if (log.length) push(0)
  else if (!log.length) push(1)
  else push(2)
  outer: inner: for (const i of [1, 2]) for (;;) { push(i); continue outer }
  do push(3); while (false)
  function* bare() {
    yield
    push(4)
  }
  Array.from(bare())
  class Fields {
    first = () => {}
    *second() {}
    third = () => {}
    ["fourth"] = 4
  }
  assert.deepEqual(Object.keys(new Fields()), ["first", "third", "fourth"])
  const object = () => ({ a: 1 }), pattern = () => /x/
  assert.deepEqual([log, object(), pattern().source], [[1, 1, 2, 3, 4], { a: 1 }, "x"])
};

exports.orderOfPromises = async () => {
  const log = [];
  async function* letters() { try { yield "a"; yield Promise.resolve("b"); } finally { log.push("closed"); } }
  async function* relay() { yield* letters(); return "end"; }
  async function read(source, stop) { for await (const x of source) { log.push(x); if (x === stop) break; } }
  async function count() { for (let i = 0; i < 12; i++) log.push(await i); }
  await Promise.all([read(relay(), "b"), read(["x", "y"], "x"), count()]);
  assert.equal(log.join(" "), "0 x 1 a 2 3 4 b 5 6 closed 7 8 9 10 11");
};

exports.iteratorProtocol = () => {
  function* inner() { try { yield 1; } catch (error) { yield error; } return 3; }
  function* outer() { return (yield* inner()) + 1; }
  const numbers = outer();
  assert.deepEqual([numbers.next().value, numbers.throw(2).value, numbers.next().value], [1, 2, 4]);
  assert.throws(() => [...(function* () { yield* 1; })()], TypeError);
};

exports.proxiesAndPrimitives = () => {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  function self() { "use strict"; return this; }
  for (const receiver of [proxy, 1, null, Symbol.iterator]) assert.ok(self.call(receiver) === receiver);
};

exports.errorMessages = async () => {
  const missing = undefined;
  assert.throws(() => { const { a } = missing; }, /property 'a' of 'missing'/);
  assert.throws(() => { const b = 1, { a } = missing; }, /property 'a' of 'missing'/);
  assert.throws(() => { for (const { a } = missing; ; ); }, /property 'a' of 'missing'/);
  await assert.rejects(async () => (await {}).go(), { message: "(intermediate value).go is not a function" });
  assert.throws(() => {
    const size = 0;
    assert(size > 0);
  }, /assert\(size > 0\)/);
};

exports.columns = () => {
  const first = new Error().stack;
  const second = new Error().stack;
  for (const stack of [first, second]) assert.match(stack.split("\n")[1], stack === first ? /:17\)?$/ : /:18\)?$/);
};

exports.stackOverflow = () => {
  const dive = (depth) => dive(depth + 1) + 1;
  assert.throws(() => dive(0), RangeError);
};

exports.timers = async () => {
  assert.equal(await promisify(setTimeout)(1, "value"), "value");
  await new Promise((resolve) => {
    const timer = setTimeout(function (value) { resolve(assert.deepEqual([this === timer, value], [true, 7])); }, 1, 7);
  });
};

exports.ownSource = () => {
  const text = require("node:fs").readFileSync(require("node:url").pathToFileURL(__filename));
  assert.ok(String(text).startsWith("/* eslint-disable") && !String(text).includes("$" + "fl"));
};
