/**
 * A small run with all that `faultlens why` adds: a change, arms, trials and values. Two tests fail because a change
 * made `>=` into `>` on line 3 of discount.js, and a third for another cause, in mail.js.
 */

const SOURCES = {
  "src/discount.js": `export function bulkRate(quantity) {
  if (quantity >= 50) return 0.2;
  if (quantity > 10) return 0.1;
  return 0;
}
`,
  "src/cart.js": `export function total(items) {
  return items.map(price).reduce((a, b) => a + b);
}

export function price({ cost, quantity }) {
  const rate = bulkRate(quantity);
  return cost * quantity * (1 - rate);
}
`,
  "src/mail.js": `export function greeting(user) {
  const name = user.nickname ?? user.name.trim();
  return "Hello, " + name;
}
`,
};

export const REPAIR = `--- a/src/discount.js
+++ b/src/discount.js
@@ -2,3 +2,3 @@
   if (quantity >= 50) return 0.2;
-  if (quantity > 10) return 0.1;
+  if (quantity >= 10) return 0.1;
   return 0;
`;

const [BULK_RATE, TOTAL, PRICE, GREETING] = [0, 1, 2, 3];

const span = (file: string, line: number, column: number, endColumn: number, endLine = line) => ({
  file: `src/${file}.js`,
  line,
  column,
  endLine,
  endColumn,
});

const FUNCTIONS = [
  { name: "bulkRate", ...span("discount", 1, 7, 1, 5) },
  { name: "total", ...span("cart", 1, 7, 1, 3) },
  { name: "price", ...span("cart", 5, 7, 1, 8) },
  { name: "greeting", ...span("mail", 1, 7, 1, 4) },
];

const STATEMENTS = [
  { parent: BULK_RATE, ...span("discount", 2, 2, 33) },
  { parent: BULK_RATE, ...span("discount", 3, 2, 32) },
  { parent: BULK_RATE, ...span("discount", 4, 2, 11) },
  { parent: TOTAL, ...span("cart", 2, 2, 50) },
  { parent: PRICE, ...span("cart", 6, 2, 34) },
  { parent: PRICE, ...span("cart", 7, 2, 38) },
  { parent: GREETING, ...span("mail", 2, 2, 49) },
  { parent: GREETING, ...span("mail", 3, 2, 26) },
];

const BRANCHES = [
  { kind: "then", parent: BULK_RATE, ...span("discount", 3, 6, 19) },
  { kind: "no-else", parent: BULK_RATE, ...span("discount", 3, 6, 19) },
  { kind: "operand", parent: GREETING, ...span("mail", 2, 32, 48) },
  { kind: "short-circuit", parent: GREETING, ...span("mail", 2, 15, 28) },
];

function test(name: string, stack: number[], statements: number[], arms: number[], error?: object): object {
  const once = (ids: number[]): number[][] => ids.map((id) => [id, 1]);
  return {
    name,
    file: `test/${name.split(" ")[0]}.test.js`,
    line: 14,
    outcome: error ? "failed" : "passed",
    error: error && { stack: "", ...error },
    counts: once(stack.toSorted()),
    statementCounts: once(statements),
    branchCounts: once(arms),
    stacks: [stack],
  };
}

const mismatch = (actual: string, expected: string) => ({
  message: `expected ${actual} to equal ${expected}`,
  expected,
  actual,
});

const TESTS = [
  test(
    "cart takes 10% off from ten items",
    [TOTAL, PRICE, BULK_RATE],
    [0, 1, 2, 3, 4, 5],
    [1],
    mismatch("105", "95"),
  ),
  test("cart prices ten in bulk", [PRICE, BULK_RATE], [0, 1, 2, 4, 5], [1], mismatch("100", "90")),
  test("mail greets a guest", [GREETING], [6], [2], {
    message: "Cannot read properties of undefined (reading 'trim')",
    stack: "TypeError: Cannot read properties of undefined\n    at greeting (src/mail.js:2:43)",
  }),
  test("cart takes 10% off eleven items", [TOTAL, PRICE, BULK_RATE], [0, 1, 3, 4, 5], [0]),
  test("cart has no discount for one", [PRICE, BULK_RATE], [0, 1, 2, 4, 5], [1]),
  test("cart takes 20% off fifty items", [PRICE, BULK_RATE], [0, 4, 5], []),
  test("mail greets by nickname", [GREETING], [6, 7], [3]),
];

const call = (depth: number, called: number, given: string, result: string) => ({
  function: called,
  depth,
  arguments: [given],
  result,
});

const priced = (depth: number, cost: number, quantity: number, rate: number) => [
  call(depth, PRICE, `{ cost: ${cost}, quantity: ${quantity} }`, `${cost * quantity * (1 - rate)}`),
  call(depth + 1, BULK_RATE, `${quantity}`, `${rate}`),
];

const TRIED = { places: [span("discount", 3, 15, 16)], tests: [0, 1], checked: 0, broken: 0, unchecked: 0 };

export const STORY = {
  format: "faultlens-run",
  version: 1,
  functions: FUNCTIONS,
  statements: STATEMENTS,
  branches: BRANCHES,
  tests: TESTS,
  sources: SOURCES,
  change: {
    since: "main",
    files: [
      {
        path: "src/discount.js",
        hunks: [{ line: 3, added: 1, removed: ["  if (quantity >= 10) return 0.1;"] }],
      },
    ],
  },
  experiments: {
    tried: 3,
    seconds: 1.3,
    reruns: [],
    trials: [
      { ...TRIED, kind: "skip", text: "Without this statement", passing: [] },
      { ...TRIED, kind: "condition", text: "With this always true", passing: [0, 1], checked: 2, broken: 1 },
      { ...TRIED, kind: "operator", text: "With >= here", passing: [0, 1], checked: 2, patch: REPAIR },
    ],
    values: [
      {
        test: 0,
        calls: [call(0, TOTAL, "[{…}, {…}]", "105"), ...priced(1, 5, 1, 0), ...priced(1, 10, 10, 0)],
      },
      { test: 3, like: 0, calls: [call(0, TOTAL, "[{…}]", "99"), ...priced(1, 10, 11, 0.1)] },
      { test: 2, calls: [{ function: GREETING, depth: 0, arguments: ["{ id: 7 }"], threw: "TypeError" }] },
    ],
  },
};

/** The same run after comments were added at the top of every file. */
export function storyWithLinesAbove(count: number): typeof STORY {
  const { tests, ...rest } = STORY;
  const moved = JSON.parse(JSON.stringify(rest), (key, value) =>
    key === "line" || key === "endLine" ? value + count : value,
  );
  for (const path in moved.sources) moved.sources[path] = "// A note\n".repeat(count) + moved.sources[path];
  return { ...moved, tests };
}
