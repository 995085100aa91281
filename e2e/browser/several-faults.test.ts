import { join } from "node:path";
import { test } from "node:test";
import { PAGE_URL } from "../support/browser.ts";
import { scratchFolder } from "../support/cli.ts";
import { useBrowser } from "../support/viewer.ts";

const open = useBrowser();

const MATRIX = `test,outcome,parse,helper,format,pad
a,failed,1,1,0,0
b,failed,1,1,0,0
c,failed,1,0,0,0
d,failed,0,0,1,1
e,passed,0,0,1,1
`;
const folder = scratchFolder({ "red.csv": MATRIX, "green.csv": MATRIX.replaceAll("failed", "passed") });

test("FLITSR shows its picks in the Why panel, and has rows in Compare", async (t) => {
  const viewer = await open(t, `${PAGE_URL}#technique=flitsr:ochiai`);
  await viewer.drop(join(folder, "red.csv"));
  await viewer.ranks("format", "pad", "parse", "helper");
  await viewer.shows("fl-why .working li", "parse explains 3 of 4 failing tests");
  await viewer.shows("fl-why .working [aria-current=true]", "format and 1 with the same tests");
  await viewer.click("[role=tab]", "Compare");
  await viewer.shows("fl-compare tr", "FLITSR* over Ochiai");
});

test("a green run shows how well its suite could locate a bug", async (t) => {
  const viewer = await open(t);
  await viewer.drop(join(folder, "green.csv"));
  // 9 of 20 cells are covered, 8 of 10 pairs of tests differ, and 3 of 4 columns are distinct.
  await viewer.lists("fl-diagnosability .figure", ["0.540", "0.900", "0.800", "0.750"]);
  await viewer.lists("fl-diagnosability li code", ["format", "pad"]);
});
