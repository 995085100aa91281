import { test } from "node:test";
import { inBothBrowsers } from "../support/both-browsers.ts";
import { isAccessible } from "./axe.ts";

const MATRIX = `test,outcome,parse,helper,format,pad
a,failed,1,1,0,0
b,failed,1,1,0,0
c,failed,1,0,0,0
d,failed,0,0,1,1
e,passed,0,0,1,1
`;

inBothBrowsers((show) => {
  test("FLITSR shows its picks in the Why panel, and has rows in Compare", async () => {
    const viewer = await show(MATRIX, { technique: "flitsr:ochiai" });
    await viewer.ranks("format", "pad", "parse", "helper");
    await viewer.shows("fl-why .working li", "parse explains 3 of 4 failing tests");
    await viewer.shows("fl-why .working [aria-current=true]", "format and 1 with the same tests");
    await viewer.shows("fl-why p", /gives an order and no scores.*the formula scores it 0\.354/);
    await isAccessible(viewer);
    await viewer.click("[role=tab]", "Compare");
    await viewer.shows("fl-compare tr", "FLITSR* over Ochiai");
  });

  test("a green run shows how well its suite could locate a bug", async () => {
    const viewer = await show(MATRIX.replaceAll("failed", "passed"), { theme: "dark" });
    // 9 of 20 cells are covered, 8 of 10 pairs of tests differ, and 3 of 4 columns are distinct.
    await viewer.lists("fl-diagnosability .figure", ["0.540", "0.900", "0.800", "0.750"]);
    await viewer.lists("fl-diagnosability li code", ["format", "pad"]);
    await isAccessible(viewer);
  });
});
