// Generated programs do the same with every probe in, and with every switch of experiments in and off:
// the same effects in the same order, and the same errors.
import assert from "node:assert/strict";
import { it } from "node:test";
import vm from "node:vm";
import fc from "fast-check";
import { createInstrumenter } from "istanbul-lib-instrument";
import { filePatterns } from "../../pkg/src/record/launch/file-patterns.ts";
import { withoutProbes } from "../../pkg/src/record/probe-marks.ts";
import type { Host } from "../../pkg/src/record/runtime/host.ts";
import { Runtime } from "../../pkg/src/record/runtime/runtime.ts";
import { instrument } from "../../pkg/src/record/instrument/instrument.ts";
import { withEverySwitchOff } from "./switched-off.ts";

/** `@` is a hole for a value, and `%` for a statement. */
const LEAVES = [
  "a",
  "b",
  "o",
  "k",
  "0",
  "1",
  "null",
  "undefined",
  "o.n",
  "o.f",
  "list",
  "TABLE",
  "log(k)",
  "(typeof this)",
];
const VALUES = [
  ...[
    "(@ && @)",
    "(@ || @)",
    "(@ ?? @)",
    "(@ ? @ : @)",
    "(@, @)",
    "(!@)",
    "(@ === null)",
    "(typeof @)",
    "log(@)",
  ],
  ...[
    "(a ||= @)",
    "(o.n ??= @)",
    "(b &&= () => {})",
    "({ x: a = @ } = o)",
    "([b = @] = list)",
    "(delete o?.n?.x)",
  ],
  ...[
    "(@)?.x",
    "a?.f(@)",
    "o.n?.f()",
    "o.o?.f(...list)",
    "o.f?.(@)",
    "o?.o?.o.f(@,)",
    "b?.()",
    "(@)?.[@]",
    "(o?.f)()",
  ],
  ...["(a || b).f()", "(@)()", "(@).x.y", "(@).f(@)", "new (a ?? b)()", "[...(a || list)]", "(a && b)`t`"],
  ...[
    "TABLE[@]",
    "TABLE[k].f()",
    "TABLE?.[k]?.f()",
    "MAP.get(@)",
    "((x = 1, { y = log(2) } = {}) => log(x))(a)",
  ],
  ...[
    "((f = () => {}) => f.name)()",
    "(await @)",
    "(yield @)",
    "(yield* [a || 1])",
    "new (class { x = a || 1 })().x",
  ],
  ...[
    "(() => a || b)()",
    "(function () { return log(typeof this); }).call(@)",
    "(function named(x) { const y = x ?? named.name; return arguments.length + y; })(@)",
    "new (class extends Base { constructor() { super(a); log(this.x); } })().twice",
    "[...(function* () { try { yield a; } finally { log(b); } })()]",
    "(await (async () => log(await a))())",
    "(@ + @)",
    "(@ < @)",
    "`${@}`",
    "({ [k]: @, a, ...o })",
  ],
];
const STATEMENTS = [
  ...["log(@)\n", "return @;", "throw @;", "a = @\n", "a || log(1)\n", "a?.f()\n", "{%%}", "{ %\n% }"],
  ...["if (@) %", "if (@) {%} else %", "if (a = @) %", "if (@, a) %", "if (a ?? b) %", "if (yield) %"],
  ...[
    "switch (@) { case 0: case 1: % case null: %\nbreak; default: % }",
    "switch (@) {}",
    "switch (@) {case 1:%}",
  ],
  ...[
    "switch (@) { default: case a: {%} case b: }",
    "for (const x of a || list) %",
    "for (const { x = @ } of [o]) %",
  ],
  ...["for (let i = 0; i < 2; i++) %", "do % while (0);", "out: for (k in TABLE) { log(@); continue out; }"],
  ...[
    "for await (const x of list) %",
    "{ const { x = @, n } = a || o; log(x) }",
    "{ let c = 1, [d = @] = a ?? b }",
  ],
  ...[
    "if (@) return;\n%",
    "{ if (@) { %\nthrow 1 }\n% }",
    "{ const c = 1; let d, e = [];\n% }",
    "{ const c = d, d = 1;\n% }",
  ],
  ...["try {%} catch (e) { log(e); % }", "try {%} catch ({ message = @ }) { log(message) } finally {%}"],
];

const { statement } = fc.letrec<{ value: string; statement: string }>((tie) => {
  const filled = (templates: string[]) =>
    fc.constantFrom(...templates).chain((template) => {
      const parts = template.split(/([@%])/);
      const holes = parts.map((part) =>
        part === "@" ? tie("value") : part === "%" ? tie("statement") : fc.constant(part),
      );
      return fc.tuple(...holes).map((texts) => texts.join(""));
    });
  const depth = { maxDepth: 4, depthIdentifier: "code" };
  return {
    value: fc.oneof(depth, fc.constantFrom(...LEAVES), { arbitrary: filled(VALUES), weight: 3 }),
    statement: fc.oneof(depth, fc.constantFrom(";", "log(a)\n"), {
      arbitrary: filled(STATEMENTS),
      weight: 9,
    }),
  };
});

const program = (body: string): string => `
const show = (value) => (value instanceof Error ? describe(value) : typeof value === "function" ? value.name : JSON.stringify(value));
const log = (value) => (effects.push(show(value)), value);
const TABLE = { red: { f() { return log(this === TABLE.red); } }, 1: 2 }, MAP = new Map([[1, "one"]]), list = [0, 1];
class Base { constructor(x) { this.x = x; } get twice() { return [this.x, this.x]; } }
async function* run(a, b, k, o = { f() { return log(typeof this); }, o: { f: log } }) {${body}}
(async () => {
  for (const values of [[0, null, "red"], [TABLE.red, log, 1], [undefined, list, "blue"]]) {
    try { for await (const value of run(...values)) log(value); } catch (error) { log(error); }
  }
})()`;

/** Slot and count, alternating. */
const journalled: number[] = [];
const host: Host = {
  journal: { write() {}, writeCoverage: (_, { counts }) => void journalled.push(...counts) },
  now: () => 0,
  inspect: String,
  correctStack: String,
  followCallbacks: () => ({ enable() {}, disable() {} }),
};
const runtime = new Runtime(host);
runtime.recorder.startTest({ key: {}, name: "generated", suites: [] });

async function contextAfter(code: string, describe: (error: Error) => string = String, recorder = runtime) {
  const context = vm.createContext({ effects: [], describe });
  recorder.exposeTo(context);
  await vm.runInContext(code, context);
  return context;
}

const effectsOf = async (code: string, describe?: (error: Error) => string): Promise<string[]> =>
  (await contextAfter(code, describe)).effects;

const settingsWith = (traces: boolean, stacks: boolean) => ({
  root: "/p",
  journalFolder: "",
  cacheFolder: "",
  traces,
  stacks,
  files: filePatterns("/p", [], {}),
});

const MODES = {
  "stacks and calls": [true, true, 400],
  stretches: [true, false, 100],
  "counts only": [false, false, 100],
} as const;
for (const [mode, [traces, stacks, numRuns]] of Object.entries(MODES)) {
  it(`changes nothing that a program does, with ${mode}`, async () => {
    const settings = settingsWith(traces, stacks);
    let scripts = 0;
    const behavesTheSame = async (body: string) => {
      const code = program(body);
      const probed = instrument(
        { key: `${mode}${scripts++}`, file: "/p/a.js", code, text: code },
        settings,
      ).code;
      assert.equal(withoutProbes(probed), code);
      assert.equal(probed.split("\n").length, code.split("\n").length);
      assert.deepEqual(await effectsOf(probed), await effectsOf(code));
    };
    await fc.assert(fc.asyncProperty(statement, behavesTheSame), {
      seed: Number(traces) + 3 * Number(traces && !stacks),
      numRuns,
      endOnFailure: true,
    });
  });
}

it("counts each statement as Istanbul does, which gives each a counter of its own", async () => {
  const istanbul = createInstrumenter({ coverageGlobalScopeFunc: false, coverageGlobalScope: "globalThis" });
  let sharing = 0;
  const countsTheSame = async (body: string) => {
    const code = program(body);
    const probed = instrument({ key: "1", file: "/p/a.js", code, text: code }, settingsWith(true, false));
    const fresh = new Runtime(host);
    journalled.length = 0;
    await contextAfter(probed.code, String, fresh);
    fresh.saveAll();
    const { functions, statements, sharedCounters } = probed.manifest[0]!;
    const counterOf = new Map(sharedCounters.map(([counter, slot]) => [slot, counter]));
    const countOf = (slot: number) =>
      journalled.reduce((sum, count, at) => sum + (at % 2 && journalled[at - 1] === slot ? count : 0), 0);
    const slots = statements.map((_, index) => functions.length + index);
    const { s } = (await contextAfter(istanbul.instrumentSync(code, "a.js"))).__coverage__["a.js"];
    // Istanbul numbers nested statements in another order.
    assert.deepEqual(
      slots.map((slot) => countOf(counterOf.get(slot) ?? slot)).sort(),
      Object.values(s).sort(),
    );
    sharing += sharedCounters.length;
  };
  await fc.assert(fc.asyncProperty(statement, countsTheSame), { seed: 3, numRuns: 150, endOnFailure: true });
  assert.ok(sharing > 150);
});

it("changes nothing that a program does with switches that are off", async () => {
  const behavesTheSame = async (body: string) => {
    // A function's text shows its switches.
    const code = `Function.prototype.toString = () => "code";${program(body)}`;
    const switched = withEverySwitchOff("a.js", code);
    assert.ok(switched.count > 10);
    // An engine's own errors may quote the code, switch and all, so only their kinds are compared.
    const kind = (error: Error) => error.name;
    assert.deepEqual(await effectsOf(switched.code, kind), await effectsOf(code, kind));
  };
  await fc.assert(fc.asyncProperty(statement, behavesTheSame), { seed: 2, numRuns: 120, endOnFailure: true });
});
