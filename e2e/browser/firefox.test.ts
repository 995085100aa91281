import { test } from "node:test";
import type { ElementHandle } from "puppeteer-core";
import { find } from "../support/browser.ts";
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import { useBrowser } from "../support/viewer.ts";
import { saved } from "./shop.ts";

const open = useBrowser("firefox");

test("in Firefox, the example goes through every view, and a zip is ranked", async (t) => {
  const viewer = await open(t);
  await viewer.click("button", "Try an example");
  await viewer.ranks("ascending");
  const views = {
    Code: ["fl-code code", ".sort()"],
    Graph: ["fl-graph .suspect", "ascending"],
    Matrix: ["fl-matrix .suspect", "ascending"],
    Map: ["fl-map [aria-selected=true]", "ascending"],
    Tests: ["fl-tests [role=row]", "Failing"],
    Compare: ["fl-compare .toolbar", "put ascending first"],
  };
  for (const [view, [selector, text]] of Object.entries(views)) {
    await viewer.click("[role=tab]", view);
    await viewer.shows(selector!, text);
  }

  await viewer.press("1");
  const input = (await find(viewer.page, viewer.deep("#files"))) as ElementHandle<HTMLInputElement>;
  await input.uploadFile(saved("Diary-1.zip", bugsJsArchive()));
  await viewer.click(".question button", "Replace");
  await viewer.ranks("parseDate");
  await viewer.click("button", "Not the bug");
  await viewer.ranks("addEntry");
  await viewer.press("u");
  await viewer.ranks("parseDate");
});
