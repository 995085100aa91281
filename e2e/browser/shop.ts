/**
 * A small run with everything that the recorder writes. Under Ochiai: discount 0.667, then send and header tied
 * at 0.408, total 0.298, format 0.289, round 0.144, and refund, which no test runs. The two cart failures share a
 * cause, and the mail failure has another.
 */
import { join } from "node:path";
import { scratchFolder } from "../support/cli.ts";
import type { Viewer } from "../support/viewer.ts";

export const SOURCES = {
  "src/cart.js": `export function total(items) {
  return round(items.length * discount(items));
}

export function discount(items) {
  const bulk = items.length > 10;
  return bulk ? 1.1 : 1;
}

export function refund() {}
`,
  "src/money.js": `export function format(sum) {
  return "$" + round(sum);
}

export function round(sum) {
  return Math.round(sum);
}
`,
  "src/mail/send.js": `export function send(to) {
  return header(to);
}

export function header(to) {
  return "To: " + to;
}
`,
};

export const FIX = `--- a/src/cart.js
+++ b/src/cart.js
@@ -1,3 +1,3 @@
 export function total(items) {
-  return round(items.length * discount(items));
+  return round(items.length / discount(items));
 }
`;

const FUNCTIONS: [name: string, file: string, line: number, endLine: number][] = [
  ["total", "src/cart.js", 1, 3],
  ["discount", "src/cart.js", 5, 8],
  ["refund", "src/cart.js", 10, 10],
  ["format", "src/money.js", 1, 3],
  ["round", "src/money.js", 5, 7],
  ["send", "src/mail/send.js", 1, 3],
  ["header", "src/mail/send.js", 5, 7],
];

const times = (count: number, name: string, stacks: string[]): [string, string[]][] =>
  Array.from({ length: count }, (_, index) => [`${name} ${index + 1}`, stacks]);

const FAILING: [name: string, stacks: string[]][] = [
  ["cart gives a bulk discount", ["total discount", "total round"]],
  ["cart discounts a gift", ["total discount"]],
  ["mail sends a receipt", ["send header", "format"]],
];
const PASSING: typeof FAILING = [
  ["cart has no discount for one", ["total discount"]],
  ["mail retries", ["send header"]],
  ...times(12, "cart adds", ["total round"]),
  ...times(3, "money formats", ["format round"]),
];

export interface ShopOptions {
  /** Added to every name, title, path, error and source. */
  suffix?: string;
  sources?: boolean;
  outcomes?: boolean;
}

export function shopRun({ suffix = "", sources = true, outcomes = true }: ShopOptions = {}): string {
  const functions = FUNCTIONS.map(([name, file, line, endLine]) => ({
    name: name + suffix,
    file: file + suffix,
    line,
    column: 7,
    endLine,
    endColumn: 1,
    statements: Math.max(0, endLine - line - 1),
  }));
  const statements = functions.flatMap(({ name, file, line, statements }, parent) =>
    Array.from({ length: statements }, (_, n) => ({
      name,
      file,
      line: line + 1 + n,
      column: 2,
      endLine: line + 1 + n,
      parent,
    })),
  );
  const test = ([name, written]: [string, string[]], failed: boolean): object => {
    const stacks = written.map((stack) =>
      stack.split(" ").map((name) => FUNCTIONS.findIndex(([known]) => known === name)),
    );
    const run = [...new Set(stacks.flat())];
    return {
      name: name + suffix,
      outcome: outcomes ? (failed ? "failed" : "passed") : "unknown",
      error: failed && outcomes ? { message: `${name} went wrong${suffix}`, stack: "" } : undefined,
      counts: run.map((id) => [id, name.includes("bulk") ? 11 : 1]),
      statementCounts: statements.flatMap(({ parent }, id) => (run.includes(parent) ? [[id, 1]] : [])),
      stacks,
      calls: stacks.filter((stack) => stack.length === 2).map((stack) => [-1, ...stack]),
    };
  };
  return JSON.stringify({
    format: "faultlens-run",
    version: 1,
    functions,
    statements,
    tests: [...FAILING.map((one) => test(one, true)), ...PASSING.map((one) => test(one, false))],
    sources: sources
      ? Object.fromEntries(Object.entries(SOURCES).map(([path, text]) => [path + suffix, text + suffix]))
      : undefined,
  });
}

/** Writes one file, and gives its path. */
export function saved(name: string, content: string | Uint8Array): string {
  return join(scratchFolder({ [name]: content }), name);
}

/** Drops the run on a page that is being opened, and waits until it is ranked. */
export async function withShop(opening: Promise<Viewer>): Promise<Viewer> {
  const viewer = await opening;
  await viewer.drop(saved("shop.json", shopRun()));
  await viewer.explains("discount");
  return viewer;
}
