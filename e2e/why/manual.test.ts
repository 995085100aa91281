import assert from "node:assert/strict";
import { test } from "node:test";
import { blocksOf, runScript } from "./manual.ts";
import { shop, withBug } from "./shop.ts";

const folder = withBug(shop());
const printed: string[] = [];

// A watch never ends, and has tests of its own.
const commands = ["why.md", "cli.md", "ci.md"]
  .flatMap((page) => blocksOf(page, "sh"))
  .flatMap((block) => block.trim().split("\n"))
  .filter((command) => !command.includes("--watch"));

test("the manual's commands work, one after the other, on a project with a bug", () => {
  for (const command of commands) {
    // Experiments take their time, so only the first command keeps them.
    const quick = printed.length > 0 ? command.replace("faultlens why", "$& --budget 0") : command;
    const { status, stdout, stderr } = runScript(folder, quick);
    const runsTests = /faultlens (record|why(?! \S+\.gz))/.test(command);
    assert.equal(status, runsTests ? 1 : 0, `${command}\n${stderr}`);
    assert.doesNotMatch(stderr, /^(error|warning)/m, command);
    if (!command.includes("--out")) assert.match(stdout, /src\/discount\.js/, command);
    printed.push(stdout);
  }
});

test("the VS Code task's matcher finds the first suspect", () => {
  const [tasks] = blocksOf("why.md", "json");
  const { regexp, file, line } = JSON.parse(tasks!).tasks[0].problemMatcher.pattern;
  const found = new RegExp(regexp, "m").exec(printed[0]!);
  assert.deepEqual([found?.[file], found?.[line]], ["src/discount.js", "3"]);
});
