/** What is selected is in sight, keys act on it, and every number says whose it is. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { inBothBrowsers } from "../support/both-browsers.ts";
import { eventually, find } from "../support/browser.ts";
import type { Viewer } from "../support/viewer.ts";
import { shopRun } from "./shop.ts";
import { STORY } from "./story.ts";

const SHOP = shopRun();
const OCHIAI = { technique: "ochiai" };

/** One failing test runs 30 functions, and each ranks below the one before. The first has 200 lines. */
function ladder(): string {
  const ids = Array.from({ length: 30 }, (_, id) => id);
  const functions = ids.map((id) => ({
    name: `f${id}`,
    file: "a.js",
    line: id === 0 ? 1 : 200 + id,
    endLine: 200 + id,
  }));
  const statements = [2, 130].map((line) => ({ file: "a.js", line, endLine: line, parent: 0 }));
  const once = (ids: number[]): number[][] => ids.map((id) => [id, 1]);
  const tests = [
    { name: "fails", outcome: "failed", counts: once(ids), statementCounts: once([0, 1]) },
    ...ids.map((id) => ({
      name: `passes ${id}`,
      outcome: "passed",
      counts: once(ids.slice(id)),
      statementCounts: once(id === 0 ? [0] : []),
    })),
  ];
  const sources = { "a.js": Array.from({ length: 230 }, (_, n) => `step(${n + 1});`).join("\n") };
  return JSON.stringify({ format: "faultlens-run", version: 1, functions, statements, tests, sources });
}

async function search(viewer: Viewer, words: string): Promise<void> {
  await viewer.press("/");
  await viewer.shows(".search:focus");
  await viewer.page.keyboard.type(words);
  await viewer.press("Enter");
}

/** Waits until the first match of `selector` that shows `text` lies within the first match of `frame`. */
async function isWithin(viewer: Viewer, frame: string, selector: string, text?: string): Promise<void> {
  const box = async (selector: string, text?: string) =>
    (await (await find(viewer.page, viewer.deep(selector), text)).boundingBox())!;
  await eventually(async () => {
    const [outer, inner] = [await box(frame), await box(selector, text)];
    assert.ok(inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height, "above or below");
    assert.ok(inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width + 1, "to one side");
  });
}

inBothBrowsers((show) => {
  test("after a search, the keys act only on the rows that are shown", async () => {
    const viewer = await show(SHOP, OCHIAI);
    await search(viewer, "money");
    await viewer.explains("format");
    await viewer.press("j", "j");
    await viewer.explains("round");
    await viewer.press("x");
    await viewer.shows("button", "Undo: Mark round as not the bug");
    await viewer.press("Enter");
    await viewer.shows("fl-code [role=grid]", "src/money.js");

    await viewer.press("1");
    await search(viewer, "nothing has this name");
    await viewer.page.focus(viewer.deep(".app"));
    await viewer.press("x", "X", "j", "Enter");
    await viewer.shows("fl-ranking .placeholder", "No match");
    await viewer.shows("button", "1 ruled out");
    await viewer.press("u");
    await viewer.shows("fl-ranking [aria-selected=true]", "round");
    await viewer.ranks("discount");
  });

  test("a test keeps its row and the cursor when an edit takes it out of the filter", async () => {
    const viewer = await show(SHOP, { ...OCHIAI, view: "tests" });
    await viewer.click("fl-tests .segmented button", "Failing");
    await viewer.click("fl-tests [role=row]", "cart discounts a gift");
    await viewer.press("a");
    await viewer.shows("fl-tests [aria-selected=true]", /a gift.*Set aside/);
    await viewer.press("a");
    await viewer.shows("fl-tests [aria-selected=true]", /a gift.*Failing/);
    await viewer.shows(".totals", /3 failing 17 passing$/);
  });

  test("a focus stays when its test is set aside", async () => {
    const viewer = await show(SHOP, { ...OCHIAI, view: "tests" });
    await viewer.click("fl-tests [role=row]", "a gift");
    await viewer.press("f", "a");
    await viewer.shows("fl-tests .notice", "No test in focus counts as failing");
    await viewer.click("fl-tests button", "Rank all failures");
    await viewer.lists("fl-tests .rows [role=gridcell]:last-child", ["Failing", "Set aside", "Failing"]);
  });

  test("on a phone, Tests has rows and Graph has room", async () => {
    const viewer = await show(SHOP, { ...OCHIAI, view: "tests", width: 390, height: 664 });
    await search(viewer, "cart");
    await isWithin(viewer, "fl-tests [role=grid]", "fl-tests #row-3");
    await isWithin(viewer, ".app", "fl-tests #row-3");
    await viewer.click("[role=tab]", "Graph");
    await viewer.click("fl-graph button", /^NFL$/);
    assert.ok((await viewer.page.$eval(viewer.deep(".viewport"), (one) => one.clientHeight)) >= 260);
  });

  test("the selection follows a change of level or group, and an undone mark", async () => {
    const viewer = await show(SHOP, OCHIAI);
    await viewer.click("fl-ranking [role=row]", "total");
    await viewer.press("l");
    await viewer.shows("fl-ranking [aria-selected=true]", "src/cart.js:2");
    await viewer.click("fl-rank-bar button", "Functions");
    await viewer.explains("total");
    await viewer.press("x", "x", "u", "u");
    await viewer.explains("total");
    await viewer.click("button", "all failures");
    await viewer.click("#groups .item", "Cause 2");
    await viewer.explains("send");
  });

  test("Compare and Graph bring a low-ranked selection into sight", async () => {
    const viewer = await show(ladder(), { ...OCHIAI, width: 900, height: 500 });
    await viewer.press("End");
    await viewer.explains("f29");
    await viewer.click("[role=tab]", "Compare");
    await isWithin(viewer, "fl-compare .scroller", "fl-compare thead [aria-pressed=true]", "f29");
    await viewer.click("[role=tab]", "Graph");
    await isWithin(viewer, ".viewport", ".suspect[aria-pressed=true]", "f29");
    await viewer.press("+", "+", "k");
    await isWithin(viewer, ".viewport", ".suspect[aria-pressed=true]", "f28");
  });

  test("Code opens at the line that Why names, not at the start of its function", async () => {
    const viewer = await show(ladder());
    await viewer.explains("f0");
    await viewer.shows("fl-excerpt pre", "step(130)");
    await viewer.click("fl-why .link", /line 130/i);
    await isWithin(viewer, "fl-code [role=grid]", "fl-code [aria-selected=true]", "step(130)");
  });

  test("a graph technique's steps say whose ranks stand beside them", async () => {
    const viewer = await show(SHOP, { ...OCHIAI, view: "graph" });
    await viewer.click("fl-graph button", /^NFL$/);
    await viewer.shows(".whose", "The weights are NFL's; the order and the ranks are Ochiai's.");
    await viewer.click(".whose button", "Rank by NFL");
    await viewer.shows("fl-graph h3", "Top functions by NFL");
    await viewer.lists(".whose", []);
  });

  test("a typed variable is a formula, and a division by zero is explained", async () => {
    const viewer = await show(SHOP, OCHIAI);
    await viewer.press("t");
    await viewer.page.keyboard.type("ef");
    await viewer.press("Enter");
    await viewer.shows("button", /^Technique: ef ef$/);
    await show(JSON.stringify(STORY), { technique: "ef/(nf-1)" });
    await viewer.shows(".notice", 'The formula divides by zero for "bulkRate');
  });

  test("with every suspect ruled out, each view says so and offers them back", async () => {
    const viewer = await show(SHOP, OCHIAI);
    await viewer.press("X", "X", "X");
    for (const view of ["Ranking", "Code", "Graph", "Matrix", "Map", "Compare"]) {
      await viewer.click("[role=tab]", view);
      await viewer.lists(".view .placeholder h2", ["No suspect is left"]);
    }
    await viewer.click("button", "Suspect all code again");
    await viewer.shows("fl-compare thead", "discount");
  });
});
