import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { it } from "node:test";
import fc from "fast-check";
import { zipSync } from "fflate";
import { CATALOG, fixAt } from "../study/small-bugs.ts";
import { inBothBrowsers } from "../support/both-browsers.ts";
import { find } from "../support/browser.ts";
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import type { Viewer } from "../support/viewer.ts";
import { drop, dropEach, emptied, type Given, held, pick } from "./giving.ts";
import {
  anyDrops,
  CART,
  CHANGE_DIFF,
  FIX_DIFF,
  junit,
  PER_TEST,
  RESULTS,
  runWith,
  SHARDS,
  WHOLE_SUITE,
} from "./pieces.ts";
import { saved, shopRun, SOURCES } from "./shop.ts";

const OCHIAI = { technique: "ochiai" };
const diary = (bug: number): Given => [`Diary-${bug}.zip`, bugsJsArchive()];

/** All that the files decide. */
async function shown(viewer: Viewer): Promise<string[]> {
  await viewer.click("[role=tab]", "Ranking");
  const ranking = [
    ...(await viewer.texts("fl-ranking .rows [role=row]")),
    ...(await viewer.texts(".totals")),
  ];
  return [...ranking.sort(), ...(await viewer.texts("fl-rank-bar .fault"))];
}

inBothBrowsers((show) => {
  const empty = async (): Promise<Viewer> => emptied(await show(shopRun(), OCHIAI));

  // drop-rules.test.ts tries many more orders, of more kinds of files.
  it("the order and grouping of drops make no difference, even while earlier ones are being read", async () => {
    const files = [...SHARDS, CART, FIX_DIFF];
    const viewer = await empty();
    await drop(viewer, ...files);
    const expected = await shown(viewer);
    assert.match(expected.join("\n"), /total\s*known fault/);
    await fc.assert(
      fc.asyncProperty(anyDrops(files), async (drops) => {
        await dropEach(await emptied(viewer), ...drops);
        assert.deepEqual(await shown(viewer), expected);
      }),
      { seed: 15, numRuns: Number(process.env.FAULTLENS_ROUNDS ?? 2), endOnFailure: true },
    );
  });

  it("results and a diff wait for per-test coverage in batches, and a whole suite's spoils nothing", async () => {
    const viewer = await empty();
    await drop(viewer, ["nightly.json", WHOLE_SUITE[1]]);
    await viewer.shows("[role=alert]", /whole suite.*faultlens record/);
    await drop(viewer, RESULTS, FIX_DIFF);
    await viewer.lists("fl-file-list .name", ["results.xml", "fix.diff"]);
    await dropEach(viewer, PER_TEST.slice(0, 3), PER_TEST.slice(3));
    await viewer.shows(".totals", /3 failing 3 passing$/);
    await viewer.shows("fl-rank-bar .fault", "Known fault");
    await viewer.shows(".brand", "merged run");
  });

  it("a file that cannot belong is refused with advice that fits, and the choices stay", async () => {
    const viewer = await show(shopRun({ sources: false }), OCHIAI);
    await viewer.press("x");
    for (const [file, advice] of [
      [WHOLE_SUITE, /merged\.json.*whole suite/],
      [["results.xml", junit([{ name: "flies", outcome: "failed" }])], /results\.xml.*another suite/],
      [["results.xlsx", zipSync({ "xl/workbook.xml": Buffer.from("<workbook/>") })], /sheet as CSV/],
      [["cart.js", "export const wheels = 4;\n"], /cart\.js.*another project/],
      [["fix.diff", fixAt("lib/pram.js", 2)], /fix\.diff.*no coverage/],
    ] as [Given, RegExp][]) {
      await drop(viewer, file);
      await viewer.shows("[role=alert]", advice);
    }
    assert.deepEqual(await held(viewer), ["run.json"]);
    await viewer.ranks("send");
    await viewer.shows("button", "Undo: Mark discount as not the bug");
  });

  it("a diff is taken for the change or the fix, and one click switches", async () => {
    const viewer = await show(shopRun());
    await drop(viewer, CHANGE_DIFF);
    await viewer.shows("[role=status]", "Took change.diff for the change");
    await viewer.shows("fl-answer fl-suspect *", /changed/i);
    await viewer.click("[role=tab]", "Files");
    await viewer.click("fl-file-list button", "Change");
    await viewer.lists("fl-file-list .name", ["run.json", "change.diff"]);
    await drop(viewer, FIX_DIFF);
    await viewer.shows("[role=status]", "Took fix.diff for the fix");
    await viewer.shows("fl-rank-bar .fault", "Known fault");
    await viewer.click("button", "Use it as the change");
    await viewer.shows("[role=status]", "in place of change.diff");
    await viewer.lists("fl-rank-bar .fault", []);
    await viewer.press("u");
    await viewer.shows("fl-rank-bar .fault", "Known fault");
  });

  it("a folder is read to its end, where the browser lists it a few entries at a time", async () => {
    const viewer = await show(shopRun({ sources: false }));
    // No driver can drag a folder into Firefox, so these stand in for the entries that it gives a page.
    await viewer.page.evaluate(`{
      const file = ([path, text]) => ({ isFile: true, fullPath: "/" + path, file: (give) => give(new File([text], path)) });
      const files = Object.entries(${JSON.stringify(SOURCES)}).map(file);
      const folder = { isDirectory: true, createReader: () => ({ readEntries: (give) => give(files.splice(0, 2)) }) };
      const dataTransfer = { types: ["Files"], items: [{ webkitGetAsEntry: () => folder }] };
      window.dropFolder = (app) => app.dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
    }`);
    await viewer.page.$eval(viewer.deep(".app"), (app) => void window.dropFolder(app));
    await viewer.shows("[role=status]", "Added src to run.");
    await viewer.click("[role=tab]", "Files");
    await viewer.shows("fl-files .fact", /Sources\s*3 files/);
  });

  it("corrected outcomes win, the page says so, and Undo takes them back", async () => {
    const viewer = await show(shopRun(), OCHIAI);
    await drop(viewer, ["corrected.csv", "test,outcome\nmail sends a receipt,passed\n"]);
    await viewer.shows(".totals", /2 failing 18 passing$/);
    await viewer.shows("[role=status]", "Added corrected.csv");
    await viewer.shows(".notice", /corrected\.csv overrules.*mail sends a receipt/);
    await viewer.press("u");
    await viewer.shows(".totals", "3 failing 17 passing");
  });

  it("choices and the selection hold by key when files come and go", async () => {
    const viewer = await show(SHARDS[2]![1] as string, OCHIAI);
    await viewer.click("fl-ranking [role=row]", "header");
    await viewer.press("x");
    await viewer.click("fl-ranking [role=row]", "format");
    const reversed = JSON.parse(SHARDS[0]![1] as string);
    const last = reversed.functions.length - 1;
    const tests = reversed.tests.map(({ name, outcome, counts }) => ({
      name,
      outcome,
      counts: counts.map(([id, count]) => [last - id, count]),
    }));
    const functions = reversed.functions.toReversed();
    await drop(viewer, [
      "more.json",
      JSON.stringify({ format: "faultlens-run", version: 1, functions, tests }),
    ]);
    await viewer.click("[role=tab]", "Files");
    await viewer.click("button", "Remove run.json");
    await viewer.click("[role=tab]", "Ranking");
    await viewer.explains("format");
    const names = await viewer.texts("fl-ranking .rows .mono");
    assert.deepEqual([names.includes("send"), names.includes("header")], [true, false]);
  });

  it("a file is read once, so a later change on disk does not matter", async () => {
    const viewer = await show(shopRun({ sources: false }), OCHIAI);
    const path = saved("cart.js", CART[1]);
    await pick(viewer, path);
    await viewer.shows("[role=status]", "Added cart.js");
    writeFileSync(path, "// rewritten\n");
    await drop(viewer, FIX_DIFF);
    await viewer.shows("fl-rank-bar .fault", "Known fault");
    await viewer.click("[role=tab]", "Code");
    await viewer.shows("fl-code code", "items.length > 10");
  });

  it("about another run of the same tests the page asks once, and changes nothing until then", async () => {
    const fewer = runWith((test) => (test.name.startsWith("cart") ? { ...test, outcome: "passed" } : test));
    const viewer = await show(shopRun(), OCHIAI);
    for (const [answer, totals] of [
      ["Cancel", /3 failing 17 passing$/],
      ["Replace run", /1 failing 19 passing$/],
      ["Use as the earlier run", /2 failing 17 passing 1 set aside$/],
      ["Add anyway", /1 failing 19 passing$/],
    ] as const) {
      await drop(viewer, ["other.json", fewer]);
      await viewer.shows(".question", "run.json and other.json disagree about the outcome of 2 tests");
      await viewer.shows(".totals", /3 failing 17 passing$/);
      await viewer.click(".question button", answer);
      await viewer.shows(".totals", totals);
      await viewer.lists(".question", []);
      if (answer !== "Cancel") await viewer.click("button", "Undo:");
    }
  });

  it("a baseline of another suite is refused, and the good one stays", async () => {
    const viewer = await show(shopRun(), { view: "files" });
    const add = async (name: string, title: string): Promise<void> => {
      await viewer.page.$eval(viewer.deep("#files"), (input) =>
        input.addEventListener("click", (event) => event.preventDefault(), { once: true }),
      );
      await viewer.click("button", "Add a baseline");
      await pick(viewer, saved(name, junit([{ name: title, outcome: "failed" }])));
    };
    await add("before.xml", "mail sends a receipt");
    await add("birds.xml", "flies");
    await viewer.shows("[role=alert]", "birds.xml is of another suite");
    await viewer.lists("fl-file-list .name", ["run.json", "before.xml"]);
  });

  it("tests that were marked by hand stay marked when corrected counts replace theirs", async () => {
    const viewer = await show("test,parse,print\nreads,1,0\nwrites,0,1\n", OCHIAI);
    await viewer.click("fl-tests [role=row]", "reads");
    await viewer.click("button", "Mark as failed");
    await drop(viewer, ["corrected.csv", "test,parse,print\nreads,0,1\nwrites,1,0\n"]);
    await viewer.click(".question button", "Replace run");
    await viewer.click("[role=tab]", "Ranking");
    await viewer.ranks("print", "parse");
  });

  it("another run can replace the open one, and Undo brings that back with its choices", async () => {
    const viewer = await show(shopRun(), OCHIAI);
    await viewer.press("x");
    await drop(viewer, diary(1));
    await viewer.click(".question button", "Replace run");
    await viewer.shows("[role=status]", "Opened Diary-1 in place of run.");
    await viewer.ranks("parseDate");
    await viewer.press("u");
    await viewer.ranks("send");
    await viewer.press("U");
    await viewer.ranks("parseDate");
  });

  it("without results, the failing tests can be marked by hand", async () => {
    const viewer = await show(shopRun({ outcomes: false }), OCHIAI);
    await viewer.shows("fl-tests .notice", "coverage for 20 tests");
    await viewer.click("fl-tests [role=row]", "mail sends a receipt");
    await viewer.click("button", "Mark as failed");
    await viewer.click("button", "Mark the rest as passed");
    await viewer.shows(".totals", "1 failing 19 passing");
    await viewer.press("1");
    await viewer.ranks("send", "header", "format");
  });

  it("a study keeps its bugs and its settings while one is open, and Back returns to it", async () => {
    const viewer = await empty();
    const packed = Object.fromEntries([diary(1), ["catalog.json", Buffer.from(CATALOG)]]);
    await drop(viewer, ["all.zip", zipSync({ ...packed, "Diary-2.zip": bugsJsArchive() })]);
    await viewer.shows("faultlens-study h2", "2 bugs compared");
    await (await find(viewer.page, viewer.deep("faultlens-study select"), "statement")).select("file");
    await viewer.click("faultlens-study #ranks button", "Diary-2");
    await viewer.explains("lib/dates.js");
    await viewer.page.evaluate("history.back()");
    await viewer.shows("[role=tab][aria-selected=true]", "Study");
    await viewer.click("[role=tab]", "Ranking");
    await drop(viewer, diary(3), diary(4));
    await viewer.shows("faultlens-study #left-out tr", "Diary-4");
    await viewer.shows("faultlens-study h2", "2 bugs compared");
    await viewer.click("button", "Start a new study");
    await viewer.click("button", "Undo");
    await viewer.shows("faultlens-study h2", "2 bugs compared");
  });

  it("a catalogue and bugs that are dropped one by one make a study", async () => {
    const viewer = await empty();
    await dropEach(viewer, [diary(1)], [["catalog.json", CATALOG]]);
    await viewer.click("button", "Add Diary-1.zip to the study");
    await drop(viewer, diary(2));
    await viewer.shows("faultlens-study h2", "2 bugs compared");
  });
});
