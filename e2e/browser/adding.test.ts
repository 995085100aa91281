import { join } from "node:path";
import { test } from "node:test";
import { smallStudy } from "../study/small-bugs.ts";
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import { scratchFolder } from "../support/cli.ts";
import { useBrowser } from "../support/viewer.ts";
import { FIX, saved, shopRun, SOURCES } from "./shop.ts";

const open = useBrowser();

test("a complete run replaces the open one, and says so", async (t) => {
  const viewer = await open(t);
  await viewer.drop(saved("Diary-1.zip", bugsJsArchive()));
  await viewer.ranks("parseDate");
  await viewer.drop(saved("shop.json", shopRun()));
  await viewer.ranks("discount");
  await viewer.shows("[role=status]", "Opened shop in place of Diary-1.");
});

test("two shards with the same file name can be merged", async (t) => {
  const run = JSON.parse(shopRun());
  const shard = (from: number, to?: number) =>
    saved("run.json", JSON.stringify({ ...run, tests: run.tests.slice(from, to) }));
  const viewer = await open(t);
  await viewer.drop(shard(0, 2));
  await viewer.shows(".totals", "2 failing 0 passing");
  await viewer.drop(shard(2));
  await viewer.click("button", "Merge the two");
  await viewer.shows(".totals", "3 failing 17 passing");
});

test("files wait for what is missing, and are listed with what they were taken for", async (t) => {
  const viewer = await open(t);
  await viewer.drop(
    saved("outcomes.csv", "test,outcome\nmail sends a receipt,failed\nmail retries,passed\n"),
  );
  await viewer.shows("[role=alert]", /coverage.*Drop more files/);
  await viewer.shows(".inventory li", "outcomes.csv");
  await viewer.drop(saved("shop.json", shopRun({ outcomes: false })));
  await viewer.shows(".totals", /1 failing 1 passing/);
  await viewer.click("[role=tab]", "Files");
  await viewer.shows("fl-files .inventory li", "outcomes.csv");
  await viewer.shows("fl-files .inventory li", "shop.json");
});

test("coverage goes to the results that wait for it, not to an unrelated open run", async (t) => {
  const viewer = await open(t);
  await viewer.drop(saved("shop.json", shopRun({ outcomes: false })));
  await viewer.shows("fl-tests .notice", "coverage for 20 tests");
  await viewer.drop(saved("outcomes.csv", "test,outcome\nleaps,failed\n"));
  await viewer.shows("[role=alert]", "Drop more files");
  await viewer.drop(
    saved(
      "lcov.info",
      "TN:leaps\nSF:year.js\nFN:1,isLeap\nFNDA:1,isLeap\nend_of_record\nTN:counts\nSF:year.js\nFN:1,isLeap\nFNDA:0,isLeap\nend_of_record\n",
    ),
  );
  await viewer.ranks("isLeap");
  await viewer.shows("[role=status]", "in place of shop");
});

test("a catalogue and bugs that are dropped one by one can be made a study", async (t) => {
  const folder = smallStudy();
  const viewer = await open(t);
  await viewer.drop(join(folder, "bugs/Diary-1.zip"));
  await viewer.ranks("parseDate");
  await viewer.drop(join(folder, "catalog.json"));
  await viewer.click("button", "Add it to the study");
  await viewer.shows("faultlens-study h2", "1 bug compared");
  await viewer.drop(join(folder, "bugs/Diary-2.zip"));
  await viewer.click("button", "Add it to the study");
  await viewer.shows("faultlens-study h2", "2 bugs compared");
});

test("without results, the failing tests can be marked by hand", async (t) => {
  const viewer = await open(t);
  await viewer.drop(saved("shop.json", shopRun({ outcomes: false })));
  await viewer.shows("fl-tests .notice", "coverage for 20 tests");
  await viewer.click("fl-tests [role=row]", "mail sends a receipt");
  await viewer.click("button", "Mark as failed");
  await viewer.click("button", "Mark the rest as passed");
  await viewer.shows(".totals", "1 failing 19 passing");
  await viewer.press("1");
  await viewer.ranks("send", "header", "format");
});

test("sources and a fix's diff join the open run and keep the user's choices", async (t) => {
  const viewer = await open(t);
  await viewer.drop(saved("shop.json", shopRun({ sources: false })));
  await viewer.ranks("discount");
  await viewer.press("x", "2");
  await viewer.shows("fl-code .placeholder", /no source for src\/mail\/send.js.*source folder/);
  await viewer.drop(join(scratchFolder(SOURCES), "src"));
  await viewer.shows("[role=status]", "Added 3 files to shop.");
  await viewer.shows("fl-code code", "return header(to);");

  await viewer.drop(saved("fix.diff", FIX));
  await viewer.shows("fl-rank-bar .fault", "Known fault: rank 3");
  await viewer.press("1");
  await viewer.shows("fl-ranking [role=row]", /total\s*known fault/);
  await viewer.press("7");
  await viewer.shows("fl-compare thead th", "total known fault");
});

test("a baseline sets aside the tests that failed in it", async (t) => {
  const viewer = await open(t);
  await viewer.drop(saved("shop.json", shopRun()));
  await viewer.click("[role=tab]", "Files");
  await viewer.choose("Add a baseline", saved("before.csv", "test,outcome\nmail sends a receipt,failed\n"));
  await viewer.shows(".totals", "2 failing 17 passing 1 set aside");
});
