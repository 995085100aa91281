import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, PAGE_URL } from "../support/browser.ts";
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import { useBrowser, type Viewer } from "../support/viewer.ts";
import { saved, withShop } from "./shop.ts";

const open = useBrowser();

async function rankBy(viewer: Viewer, typed: string): Promise<void> {
  await viewer.press("t");
  await viewer.page.keyboard.type(typed);
  await viewer.press("Enter");
}

test("the ranking shows ties, and can be searched, sorted and walked", async (t) => {
  const viewer = await withShop(open(t));
  await viewer.lists("fl-ranking .rows .rank", ["1", "=2.5", "=2.5", "4"]);
  await viewer.press("ArrowDown", "j", "j");
  await viewer.explains("total");
  await viewer.press("/");
  await viewer.page.keyboard.type("MONEY");
  await viewer.ranks("format", "round");
  await viewer.shows("fl-ranking [role=status]", "2 of 7 functions");
  await viewer.press("Escape");
  await viewer.click("[role=columnheader] button", "ep");
  await viewer.ranks("round", "total");
  await viewer.click("[role=columnheader] button", "ep");
  await viewer.ranks("refund");
});

test("a long ranking renders only what is in sight, and End reaches its last row", async (t) => {
  const functions = Array.from({ length: 5000 }, (_, n) => ({ name: `f${n}`, file: "a.js", line: n + 1 }));
  const tests = [{ name: "fails", outcome: "failed", counts: [[0, 1]] }];
  const viewer = await open(t);
  await viewer.drop(
    saved("long.json", JSON.stringify({ format: "faultlens-run", version: 1, functions, tests })),
  );
  await viewer.explains("f0");
  await viewer.press("End");
  await viewer.shows("fl-ranking [aria-selected=true]", "f4999");
  assert.ok((await viewer.texts("fl-ranking [role=row]")).length < 60);
  await viewer.press("6", "1");
  await viewer.click("fl-ranking [role=row]", "f4998");
  await viewer.explains("f4998");
});

test("Why gives the formula, the tests with their errors, and the callers", async (t) => {
  const viewer = await withShop(open(t));
  await viewer.shows("fl-why .summary", /2 of .*3 failing.* 1 of 17 passing/);
  await viewer.shows("fl-why .formula", "2 / sqrt((2 + 1) * (2 + 1))");
  await viewer.shows("fl-why li", /bulk discount\s*11× cart gives a bulk discount went wrong/);
  await viewer.click("fl-why .entry", /total\s*2 failing, 1 passing/);
  await viewer.explains("total");
  await viewer.click("fl-why button", "Show 8 more");
  await viewer.click("fl-why .entry", "cart adds 12");
  await viewer.shows("fl-tests .details", "cart adds 12");
});

test("every family of techniques can be chosen and explains itself", async (t) => {
  const viewer = await withShop(open(t));
  await viewer.click("button", "Technique: Ochiai");
  await viewer.click("fl-technique-picker .badge", "Graph techniques");
  await viewer.click(".item", /^ENFL/);
  await viewer.lists("fl-why .step", ["1", "2", "3", "4", "5", "6", "7"]);
  await rankBy(viewer, "sequences-max:ochiai");
  await viewer.shows("fl-why .working li", /discount, round.*1 failing/);
  await rankBy(viewer, "op2:ef");
  await viewer.shows("fl-rank-bar span", "counting stacks");
  await viewer.click("button", "Options");
  await viewer.click("fl-options-menu button", /^Calls$/);
  await viewer.shows("fl-why .working li", /^ef\*.*12$/);
});

test("a typed formula ranks, and a mistyped one is pointed at", async (t) => {
  const viewer = await withShop(open(t));
  await rankBy(viewer, "ef+ep");
  await viewer.ranks("round", "total");
  await rankBy(viewer, "ef/(ep+");
  await viewer.shows("fl-technique-picker [role=alert]", /character 8/);
  await viewer.ranks("round", "total");
});

test("a technique that the run has no data for says what it needs", async (t) => {
  const viewer = await open(t, `${PAGE_URL}#technique=sequences:ochiai`);
  await viewer.drop(saved("Diary-1.zip", bugsJsArchive()));
  await viewer.shows("fl-ranking .placeholder", "faultlens record");
  await viewer.click("button", "Use the default technique");
  await viewer.ranks("parseDate");
  await viewer.press("t");
  await viewer.shows(".item[aria-disabled=true]", /sequences:ochiai.*which function called which/);
});

test("the level switches between functions, statements and files", async (t) => {
  const viewer = await withShop(open(t));
  await viewer.click("fl-rank-bar button", "Statements");
  await viewer.lists("fl-ranking .rows .location", ["src/cart.js:6", "src/cart.js:7"]);
  await viewer.press("l");
  await viewer.ranks("src/mail/send.js", "src/cart.js");
});

test("a function or file is ruled out, and undo and redo take that back and forth", async (t) => {
  const viewer = await withShop(open(t));
  await viewer.click("button", "Not the bug");
  await viewer.ranks("send", "header", "total");
  await viewer.press("X");
  await viewer.ranks("total", "format");
  await viewer.press("u", "u");
  await viewer.ranks("discount");
  await viewer.click("button", "Redo: Mark discount as not the bug");
  await viewer.ranks("send");
  await viewer.click("button", "1 ruled out");
  await viewer.click("button", "Suspect again");
  await viewer.ranks("discount");
});

test("each failure group has its own ranking", async (t) => {
  const viewer = await withShop(open(t));
  await viewer.click("button", "all failures (2 causes)");
  await viewer.click("#groups .item", "Cause 2 · 1 failing test");
  await viewer.ranks("send", "header", "format");
  await viewer.press("c");
  await viewer.ranks("discount");
});

test("the view, technique and theme live in the hash, and ? lists the keys", async (t) => {
  const viewer = await withShop(open(t));
  const background = () =>
    viewer.page.$eval("faultlens-viewer", (host) => getComputedStyle(host).backgroundColor);
  const light = await background();
  await viewer.press("3", "d");
  await eventually(() => assert.match(viewer.page.url(), /#view=graph&technique=ochiai&theme=dark$/));
  assert.notEqual(await background(), light);
  await viewer.page.evaluate(() => (location.hash = "view=tests&technique=dstar"));
  await viewer.shows("[role=tab][aria-selected=true]", "Tests");
  await viewer.shows("button", "Technique: DStar");
  await viewer.press("?");
  await viewer.shows("#help :popover-open");
  await viewer.press("Escape");
  await viewer.lists("#help :popover-open", []);
});
