/** A small Mocha project in git, whose tests log that they ran. */
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { project, runFaultlens } from "../record/project.ts";
import { type Files, repository, write } from "./repository.ts";

export const MOCHA = ["node", "node_modules/mocha/bin/mocha.js", "--timeout=60000"];

export const SHOP = {
  "src/discount.js": `function bulkRate(quantity) {
  if (quantity >= 50) return 0.2;
  if (quantity >= 10) return 0.1;
  return 0;
}

module.exports = { bulkRate };
`,
  "src/cart.js": `const { bulkRate } = require("./discount.js");

const POSTAGE = 5;

function total(price, quantity) {
  return price * quantity * (1 - bulkRate(quantity));
}

function postage(weight) {
  return weight * POSTAGE;
}

module.exports = { total, postage };
`,
  "test/support/check.js": `module.exports = (title, act, expected) => it(title, () => {
  require("node:fs").appendFileSync("ran.txt", title + "\\n");
  require("node:assert").strictEqual(act(), expected);
});`,
  "test/pricing.js": `const check = require("./support/check.js"), { total } = require("../src/cart.js");
check("gives 10% off from 10 items", () => total(10, 10), 90);
check("charges a few in full", () => total(10, 2), 20);
check("gives 20% off from 50 items", () => total(1, 50), 40);`,
  "test/postage.js": `const check = require("./support/check.js"), { postage } = require("../src/cart.js");
check("posts by weight", () => postage(2), 10);`,
};

export function shop(more: Files = {}): string {
  const folder = project(SHOP, { scripts: { test: MOCHA.join(" ") } });
  write(folder, more);
  return repository(folder);
}

export function edit(folder: string, path: string, from: string, to: string): void {
  const text = readFileSync(join(folder, path), "utf8");
  assert.ok(text.includes(from), `${path} lacks ${from}`);
  write(folder, { [path]: text.replace(from, to) });
}

/** Puts a bug on line 3 of src/discount.js. */
export function withBug(folder: string): string {
  edit(folder, "src/discount.js", ">= 10", "> 10");
  return folder;
}

/** The titles of the tests that ran since the last call. */
export function testsRun(folder: string): string[] {
  const log = join(folder, "ran.txt");
  const titles = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
  rmSync(log, { force: true });
  return titles;
}

/** Runs `faultlens why` with no experiments, and parses its answer. */
export async function why(folder: string, ...values: string[]) {
  const finished = await runFaultlens(folder, "why", "--budget=0", "--format=json", ...values);
  assert.ok(finished.stdout, finished.stderr);
  return { ...finished, answer: JSON.parse(finished.stdout) };
}

export function firstSuspect({ diagnoses }): string {
  const { file, line } = diagnoses[0].suspects[0];
  return `${file}:${line}`;
}
