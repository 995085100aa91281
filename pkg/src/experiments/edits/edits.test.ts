import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Switchboard } from "../../harness/agent/switchboard.ts";
import { AGENT_GLOBAL } from "../../harness/protocol.ts";
import { parses } from "../source-text.ts";
import { applied, type Edit, findEdits } from "./find-edits.ts";
import { EDIT_KINDS } from "./kinds/index.ts";
import { withSwitches } from "./switches.ts";

const editsOf = (source: string, file = "a.ts"): Edit[] =>
  findEdits(file, source, [{ line: 1, endLine: 1000 }]);

const versions = (kind: string, source: string): string[] =>
  editsOf(source)
    .filter((edit) => edit.kind.id === kind)
    .map((edit) => applied(source, edit));

/** For each kind: some code, and then all that the kind makes of it. */
const EXAMPLES: Record<string, string[][]> = {
  "swap-operator": [
    ["a > /* > */ b", "a >= /* > */ b", "a < /* > */ b", "a <= /* > */ b"],
    ["a+-b", "a- -b", "a* -b"],
    ["i++", "i--"],
    ["a || b", "a && b", "a ?? b"],
    ["let a: B | C"],
  ],
  "flip-boolean": [["f(true)", "f(false)"], ["type A = true"]],
  "move-number": [
    ["a-0", "a-(-1)", "a-1"],
    ["f(0xff)", "f(0xfe)", "f(0x100)"],
    ["f(1.1)", "f(0.1)", "f(2.1)"],
  ],
  negate: [
    ["if (!a) f()", "if (a) f()"],
    ["if (a < b) f()", "if (!(a < b)) f()"],
    ["x = a.b", "x = !a.b"],
    ["if (a === b) f()"],
  ],
  "swap-method": [["Math.min(a, b)", "Math.max(a, b)"], ["a[min](b)"]],
  "swap-arguments": [["f(a, b.c, 1)", "f(b.c, a, 1)"]],
  "optional-access": [["f(a[0])", "f(a?.[0])"], ["a.b.c = 1"], ["new a.B()"]],
  "add-await": [["async () => { x = f() }", "async () => { x = await f() }"], ["async () => () => f()"]],
  "add-return": [["() => { f(); x = 1 }", "() => { return f(); x = 1 }"], ["f()"]],
  "alter-pattern": [
    ["f(/^a+/i)", "f(/a+/i)", "f(/^a*/i)", "f(/^a/i)", "f(/^a+/)", "f(/^a+/ig)"],
    [String.raw`f("\\d")`, `f(".")`, String.raw`f("\\d?")`],
    ['f("a+")'],
  ],
  "other-variable": [["(a, b) => { f(a); let c }", "(a, b) => { f(b); let c }"]],
  "other-property": [
    ["x = a.min + a.max + a.f();", "x = a.max + a.max + a.f();", "x = a.min + a.min + a.f();"],
  ],
  "force-operand": [["f(a && b)", "f(a)", "f(b)"]],
  "drop-call": [["x = a.trim()", "x = a"], ["x = f(a + b)", "x = (a + b)"], ["x = require(a)"]],
  "drop-argument": [["f(a, b)", "f(a)"], ["f(a, () => b)"]],
  "force-condition": [
    ["x = a ? b : c", "x = true ? b : c", "x = false ? b : c"],
    ["while (a) {}", "while (false) {}"],
  ],
  "skip-statement": [
    ["let a;\r\n  f();\r\nlet b;", "let a;\r\nlet b;"],
    ["if (a) f(); else ;", "if (a) {} else ;"],
  ],
  "replace-value": [["x = f()", "x = undefined", "x = true", "x = false"], ["x = () => {}"]],
  "alter-literal": [["x = [a, b]", "x = [b]", "x = [a, ]"], ["f('a')", "f('')"], ['import a from "a"']],
  "flip-once": [["if (a) {}", "if (!a) {}"]],
  "skip-once": [["{ f() }", "{  }"]],
};

for (const { id } of EDIT_KINDS) {
  test(`${id} makes the edits that it should, and no others`, () => {
    assert.ok(EXAMPLES[id], "Each kind needs an example.");
    for (const [source = "", ...expected] of EXAMPLES[id]) assert.deepEqual(versions(id, source), expected);
  });
}

test("only the suspects' lines are edited, and a statement's own lines go with its first", () => {
  const source = "f(1);\ng(\n  2,\n);\nh(3);";
  const edits = findEdits("a.js", source, [{ line: 2, endLine: 2 }]).filter(
    ({ kind }) => kind.id === "move-number",
  );
  assert.deepEqual(
    edits.map(({ replacement }) => replacement),
    ["1", "3"],
  );
});

/** No semicolons, and much that a careless switch would break: `this`, names, labels, short circuits and patterns. */
const PROGRAM = String.raw`
const TABLE = { low: 1, high: [2, 3], name: "x" }
class Box {
  size = 2
  grow(by = 1) { this.size += by; return this }
}
function work(items, limit) {
  let total = 0
  const { low, high: [first] = [] } = TABLE
  const named = () => total
  outer: for (let i = 0; i < items.length; i++) {
    switch (items[i] % 3) {
      case 0: continue outer
      case 1: total += low; break
      default: total -= -first
    }
    if (total > limit && !items.includes(9) || i === 7) break
    else log.push(i)
  }
  do total++; while (total < 2)
  log.push(named.name, /^\d+$/.test(String(total)), typeof missing, items?.[0] ?? limit)
  return Math.max(total, new Box().grow(limit).size) * 2 + 1
}
log.push(work([1, 2, 3, 4, 5], 3))
`;

function outcome(code: string, on?: number): string {
  const board = new Switchboard();
  board.reset(on === undefined ? undefined : { id: on }, 2000);
  const log: unknown[] = [];
  const agent = {
    isOn: (id: number) => board.isOn(id),
    step: () => board.step(),
    pass: (value: unknown) => value,
  };
  try {
    runInNewContext(code, { log, [AGENT_GLOBAL]: agent });
  } catch (error) {
    return board.stopped ? "endless" : `${JSON.stringify(log)} ${(error as Error).name}`;
  }
  return JSON.stringify(log);
}

test("a switch does just what its edit does once saved, and nothing while it is off", () => {
  const edits = editsOf(PROGRAM, "a.js").map((edit, id) => ({ ...edit, id }));
  const switched = withSwitches("a.js", PROGRAM, edits);
  assert.equal(outcome(switched), outcome(PROGRAM));

  const seen = new Set<string>();
  for (const edit of edits.filter(({ site }) => site)) {
    // With no switches, this only counts steps.
    const saved = withSwitches("a.js", applied(PROGRAM, edit), []);
    assert.equal(outcome(switched, edit.id), outcome(saved), `${edit.text}:${applied(PROGRAM, edit)}`);
    seen.add(outcome(saved));
  }
  assert.ok(seen.has("endless") && seen.size > 30, `${seen.size} outcomes`);
});

test("switches in TypeScript and JSX still parse", () => {
  const source = `enum E { A = 1 }
    export const f = async <T,>(a: T, b?: { n: number }) => {
      const c = (b!.n as number) + 1 satisfies number;
      return <p title="x" hidden={c > 2}>{a && g<T>(a, c)}</p>;
    };`;
  const edits = editsOf(source, "a.tsx").map((edit, id) => ({ ...edit, id }));
  assert.ok(edits.length > 10);
  assert.ok(parses("a.tsx", withSwitches("a.tsx", source, edits)));
  for (const edit of edits) assert.ok(parses("a.tsx", applied(source, edit)), applied(source, edit));
});
