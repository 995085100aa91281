import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { eventually, find } from "../support/browser.ts";
import { useBrowser, type Viewer } from "../support/viewer.ts";
import { withShop } from "./shop.ts";

const open = useBrowser();

async function openView(t: TestContext, view: string): Promise<Viewer> {
  const viewer = await withShop(open(t));
  await viewer.click("[role=tab]", view);
  return viewer;
}

test("Code tints statements, lists a line's tests and follows the selection", async (t) => {
  const viewer = await openView(t, "Code");
  await viewer.shows("fl-code [role=row]", /^6 0\.667 2 1 const bulk/);
  await viewer.shows("fl-code .tok-keyword", "return");
  await viewer.click("fl-code [role=row]", "return round(");
  await viewer.explains("total");
  await viewer.lists("fl-line-details li .clip", [
    "cart gives a bulk discount",
    "cart discounts a gift",
    "cart has no discount for one",
  ]);
  await viewer.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown");
  await viewer.explains("discount");
  await viewer.press("j");
  await viewer.shows("fl-code code", "return header(to);");
});

test("Graph folds passing tests into groups that open, and selects by mouse and keys", async (t) => {
  const viewer = await openView(t, "Graph");
  await viewer.lists(".test.failing", [
    "cart gives a bulk discount",
    "cart discounts a gift",
    "mail sends a receipt",
  ]);
  await viewer.shows("fl-graph text", "11×");
  await viewer.click(".test.passing", "12 passing tests");
  await viewer.shows(".test.passing", "cart adds 5");
  await viewer.shows(".test.passing", "7 passing tests");
  await viewer.click("button", "Fold all");
  await viewer.click(".suspect", "format");
  await viewer.explains("format");
  await viewer.press("ArrowDown", "Enter");
  await viewer.explains("round");
  await (await find(viewer.page, viewer.deep(".test.failing"), "mail sends")).hover();
  await viewer.lists(".suspect:not(.apart) .mono", ["send", "header", "format"]);
});

test("Graph zooms and pans", async (t) => {
  const viewer = await openView(t, "Graph");
  const place = async () => (await (await find(viewer.page, viewer.deep(".suspect"))).boundingBox())!;
  const fitted = await place();
  await viewer.press("+");
  assert.ok((await place()).width > fitted.width * 1.2);
  await viewer.press("0");
  await viewer.page.mouse.move(300, 800);
  await viewer.page.mouse.down();
  await viewer.page.mouse.move(350, 780);
  await viewer.page.mouse.up();
  await eventually(async () => assert.equal(Math.round((await place()).x - fitted.x), 50));
});

test("Graph steps through ENFL, changing the weights on edges and then on nodes", async (t) => {
  const viewer = await openView(t, "Graph");
  await viewer.click("fl-graph button", /^ENFL$/);
  // 7 functions over the 3 and the 2 that the cart's failures run; then over the 3 tests that run discount.
  await viewer.lists("fl-graph text", ["2.33", "3.5"]);
  await viewer.press("]");
  await viewer.lists("fl-graph text", ["0.778", "1.17"]);
  await viewer.press("]");
  await viewer.lists(".suspect .weight", ["1.94"]);
  await viewer.click(".steps button", "4");
  await viewer.lists(".suspect .weight", ["0.486"]);
  await viewer.lists(".steps button", ["1", "2", "3", "4", "5", "6", "7"]);
});

test("Matrix has a cell for each test and suspect, and opens folded rows", async (t) => {
  const viewer = await openView(t, "Matrix");
  await viewer.lists("fl-matrix .suspect", ["discount", "send", "header", "total"]);
  const titles = await viewer.page.$$eval(viewer.deep("fl-matrix #row-0 .cell"), (cells) =>
    cells.map((cell) => cell.getAttribute("title")),
  );
  assert.deepEqual(titles.slice(0, 2), ["discount: 11×", "send: not run"]);
  await viewer.click("fl-matrix [role=rowheader]", "3 passing tests");
  await viewer.lists("fl-matrix .nested", ["money formats 1", "money formats 2", "money formats 3"]);
  await viewer.press("ArrowRight");
  await viewer.explains("send");
  await viewer.press("ArrowDown", "Enter");
  await viewer.shows("fl-tests .details", "money formats 1");
});

test("Map selects functions, and zooms into files and out again", async (t) => {
  const viewer = await openView(t, "Map");
  await viewer.shows("fl-map [aria-selected=true]", "discount, src/cart.js:5, rank 1");
  await viewer.click("fl-map .tile", "round, src/money.js:5");
  await viewer.explains("round");
  await viewer.press("ArrowLeft");
  await viewer.explains("format");
  await viewer.click("fl-map .tile", "discount");
  await viewer.press("ArrowLeft", "Enter");
  await viewer.lists("fl-map .tile", ["discount", "total", "refund"]);
  await viewer.click("fl-map label");
  await eventually(async () => assert.deepEqual(await viewer.texts("fl-map .tile"), ["discount", "total"]));
  await viewer.click("fl-map button", "All code");
  await viewer.shows("fl-map .tile", "header");
});

test("Tests sets aside, restores, flips and focuses, and the ranking follows", async (t) => {
  const viewer = await openView(t, "Tests");
  await viewer.click("fl-tests [role=row]", "mail sends a receipt");
  await viewer.shows("fl-tests .details pre", "mail sends a receipt went wrong");
  await viewer.click("fl-tests button", "Focus");
  await viewer.explains("send");
  await viewer.shows("fl-tests [role=row]", /bulk discount.*Out of focus/);
  await viewer.press("u");
  await viewer.click("fl-tests [role=row]", "mail retries");
  await viewer.press("p");
  await viewer.shows(".totals", "4 failing 16 passing");
  await viewer.explains("send");
  await viewer.press("a");
  await viewer.shows("fl-tests [role=row]", /mail retries.*Set aside/);
  await viewer.press("a");
  await viewer.shows("fl-tests [role=row]", /mail retries.*marked by you.*Failing/);
  await viewer.click("fl-tests button", "Reset");
  await viewer.press("/");
  await viewer.page.keyboard.type("cart adds");
  await viewer.click(".bulk button", "Set aside");
  await viewer.shows(".totals", "3 failing 5 passing 12 set aside");
});

test("Compare gives each technique's ranks, and ranks by the one clicked", async (t) => {
  const viewer = await openView(t, "Compare");
  await viewer.shows("fl-compare tr", /^Ochiai\s*1\s*2\.5\s*2\.5\s*4\s*5\s*6$/);
  await viewer.shows("fl-compare .toolbar", /\d+ of \d+ techniques put discount first/);
  await viewer.click("fl-compare tbody button", /^Russell-Rao$/);
  await viewer.shows("button", "Technique: Russell-Rao");
  await viewer.click("fl-compare thead button", "round");
  await viewer.explains("round");
});
