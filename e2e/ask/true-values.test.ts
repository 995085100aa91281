/** The calls, their nesting and the steps of generated programs are those that an interpreter of the programs gives. */
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { findLaunches } from "../../pkg/src/ask/launches.ts";
import { withCallsWatched } from "../../pkg/src/experiments/watch-calls.ts";
import { Harness } from "../../pkg/src/harness/harness.ts";
import { environment, project, type Runner, RUNNERS, testFile } from "../record/project.ts";

const SYNC = ["function", "arrow", "throws", "generator"] as const;
const ASYNC = ["async", "async-arrow", "rejects", "async-generator"] as const;

interface Fn {
  kind: (typeof SYNC | typeof ASYNC)[number];
  callees: { callee: Fn; wait: string; isTwice: boolean }[];
  /** Its line, which is also its id and that of its first statement. */
  line?: number;
}

const isAsync = ({ kind }: Fn): boolean => (ASYNC as readonly string[]).includes(kind);
const WAITS = ["", "await null;", "await new Promise((wake) => setTimeout(wake, 1));"];

function functions(depth: number, kinds: readonly Fn["kind"][]): fc.Arbitrary<Fn> {
  return fc.constantFrom(...kinds).chain((kind) => {
    if (depth === 0) return fc.constant({ kind, callees: [] });
    const waits = isAsync({ kind, callees: [] });
    const call = fc.record({
      callee: functions(depth - 1, waits ? [...SYNC, ...ASYNC] : SYNC),
      wait: fc.constantFrom(...(waits ? WAITS : [""])),
      isTwice: fc.boolean(),
    });
    return fc.array(call, { minLength: 1, maxLength: 2 }).map((callees) => ({ kind, callees }));
  });
}

/** Adds a line for the function and for each that it calls. Whatever they give is handed to `note`, on line 1. */
function write(fn: Fn, lines: string[]): void {
  const uses = fn.callees.map(({ callee, wait, isTwice }) => {
    write(callee, lines);
    const [name, pause] = [`f${callee.line}`, isAsync(callee) ? "await " : ""];
    if (isTwice && /^async(-arrow)?$/.test(callee.kind))
      return `${wait} await Promise.all([${name}(y), ${name}(y + 1)]);`;
    if (/generator/.test(callee.kind)) return `${wait} for ${pause}(const item of ${name}(y)) note(item);`;
    return `${wait} try { ${pause}${name}(y) } catch { note(0) }`;
  });
  const [line, body] = [(fn.line = lines.length + 1), `const y = x + ${lines.length + 1}; ${uses.join(" ")}`];
  const prefix = isAsync(fn) ? "async " : "";
  if (/arrow/.test(fn.kind))
    lines.push(`const f${line} = ${prefix}(x, by = 2) => { ${body} return y * by };`);
  else if (/generator/.test(fn.kind))
    lines.push(`${prefix}function* f${line}(x) { ${body} yield y; yield -y }`);
  else
    lines.push(
      `${prefix}function f${line}(x) { ${body} ${/throws|rejects/.test(fn.kind) ? "throw" : "return"} y * 2 }`,
    );
}

function expected(fn: Fn, x: number, depth: number, steps: string[]): string[] {
  const y = x + fn.line!;
  steps.push(`${fn.line}: x,${x} ${y}`);
  const note = (value: number): string => `${depth + 1} 1(${value}) ${value}`;
  const within = fn.callees.flatMap(({ callee, isTwice }) => {
    const [once, given] = [expected(callee, y, depth + 1, steps), y + callee.line!];
    if (isTwice && /^async(-arrow)?$/.test(callee.kind))
      return [...once, ...expected(callee, y + 1, depth + 1, steps)];
    if (/generator/.test(callee.kind)) return [...once, note(given), note(-given)];
    return /throws|rejects/.test(callee.kind) ? [...once, note(0)] : once;
  });
  const outcome = /generator/.test(fn.kind)
    ? `yields ${y}, ${-y}`
    : /throws|rejects/.test(fn.kind)
      ? `threw ${2 * y}`
      : 2 * y;
  return [`${depth} ${fn.line}(${x}) ${outcome}`, ...within];
}

// Copies, since fast-check gives the same object for equal constants.
const programs = JSON.parse(
  JSON.stringify(fc.sample(functions(3, ["async", "async-arrow"]), { seed: 7, numRuns: 25 })),
) as Fn[];
const lines = ["const note = (value) => value;"];
for (const program of programs) write(program, lines);
const source = `${lines.join("\n")}\nmodule.exports = { ${programs.map(({ line }) => `f${line}`).join()} };\n`;
// Each title starts with the one before it.
const titleOf = (index: number): string => `runs${" on".repeat(index)}`;
const tests = programs.map(
  ({ line }, index) => `it("${titleOf(index)}", async () => { await lib.f${line}(${index}) });`,
);

Object.assign(process.env, { PATH: environment.PATH });
delete process.env.NODE_TEST_CONTEXT;

describe("true values", () => {
  for (const runner of Object.keys(RUNNERS) as Runner[]) {
    test(runner, async () => {
      const file = "test/a.test.js";
      const body = `${tests.slice(0, 12).join("\n")}\ndescribe("all", () => {${tests.slice(12).join("\n")}});`;
      const root = project({ "src/lib.js": source, [file]: testFile(runner, body) });
      process.chdir(root);
      const signal = new AbortController().signal;
      const launches = await findLaunches(root, RUNNERS[runner], file, signal);
      const text = withCallsWatched("lib.js", source, {
        functionAt: (node) => (source.startsWith("(wake)", node.start!) ? undefined : node.loc!.start.line),
        statementAt: (node) => (source.startsWith("const y", node.start!) ? node.loc!.start.line : undefined),
        lines: lines.map((_, index) => index + 1),
      });
      const task = {
        runner: 0,
        way: "repeat",
        overlay: new Map([["src/lib.js", text]]),
        isExact: false,
        usual: null,
      } as const;
      const harness = new Harness({ root, launches, testFiles: [file], allowed: [] }, signal);
      try {
        for (const [index, program] of programs.entries()) {
          const name = `${index < 12 ? "" : "all "}${titleOf(index)}`;
          const { calls = [], steps = [] } = await harness.run({ ...task, tests: [{ file, name }] });
          const wantedSteps: string[] = [];
          assert.deepEqual(
            calls.map(
              (call) =>
                `${call.depth} ${call.function}(${call.arguments.join()}) ${call.result ?? `threw ${call.threw}`}`,
            ),
            expected(program, index, 0, wantedSteps),
          );
          assert.deepEqual(
            steps.map(({ statement, read, gave }) => `${statement}: ${read.join()} ${gave}`).sort(),
            wantedSteps.sort(),
          );
        }
      } finally {
        await harness.close();
      }
    });
  }
});
