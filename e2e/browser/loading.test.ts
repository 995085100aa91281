import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DIST, eventually, PAGE_URL } from "../support/browser.ts";
import { bugsJsArchive, bugsJsFiles } from "../support/bugsjs-archive.ts";
import { scratchFolder } from "../support/cli.ts";
import { bugZip, needsData } from "../support/data.ts";
import { useBrowser } from "../support/viewer.ts";
import { saved, shopRun, SOURCES } from "./shop.ts";

const open = useBrowser();
const diary = saved("Diary-1.zip", bugsJsArchive());
const JPEG = Buffer.concat([Buffer.from("ffd8ffe000104a46494600010100", "hex"), Buffer.alloc(200, 0xa7)]);

test("Express-5, dropped on the page from disk, ranks lib/utils.js:68 first", needsData, async (t) => {
  const viewer = await open(t);
  await viewer.drop(bugZip("Express-5"));
  await viewer.lists("fl-ranking .rows .location", ["lib/utils.js:68"]);
  await viewer.lists("fl-ranking .rows .rank", ["1"]);
});

test("a bug's zip is ranked with its old failures set aside, until they are put back", async (t) => {
  const viewer = await open(t);
  await viewer.drop(diary);
  await viewer.lists("fl-ranking .rows [role=gridcell]", [
    "1",
    "1.000",
    "parseDate",
    "lib/dates.js:12",
    "1",
    "0",
    "0",
    "3",
  ]);
  assert.equal(await viewer.page.title(), "Diary-1 · faultlens");
  await viewer.shows(".notice", "Set aside 1 test that already failed");
  await viewer.click("button", "Put back");
  await viewer.lists("fl-ranking .rows .rank", ["=1.5", "=1.5"]);
});

test("an unpacked folder and a picked file load like a dropped zip", async (t) => {
  const viewer = await open(t);
  await viewer.choose("Choose files", diary);
  await viewer.ranks("parseDate");
  await viewer.drop(scratchFolder(bugsJsFiles(150)));
  await viewer.click(".question button", "Replace");
  await viewer.shows(".totals", "153 passing");
  await viewer.ranks("parseDate");
});

test("a dropped folder keeps its paths, and can be taken off the list as one", async (t) => {
  const viewer = await open(t);
  await viewer.drop(saved("shop.json", shopRun({ sources: false })));
  await viewer.drop(join(scratchFolder({ ...SOURCES, "src/node_modules/send.js": "" }), "src"));
  await viewer.shows("[role=status]", "Added src to shop.");
  await viewer.click("fl-ranking [role=row]", "header");
  await viewer.press("2");
  await viewer.shows("fl-code code", "return header(to);");
  await viewer.click("[role=tab]", "Files");
  await viewer.shows("fl-file-list li", /src\s*4 files/);
  await viewer.click("button", "Remove src");
  await viewer.shows("fl-files .fact", /Sources\s*None/);
  await viewer.choose("Add a baseline", saved("before.csv", "test,outcome\nmail sends a receipt,failed\n"));
  await viewer.shows(".totals", "2 failing 17 passing 1 set aside");
});

test("the empty page shows the command to run and opens the example", async (t) => {
  const viewer = await open(t, PAGE_URL);
  await viewer.shows("fl-landing code", "faultlens why --open");
  await viewer.click("button", "Try an example");
  await viewer.ranks("ascending");
  await viewer.shows("fl-why .working li", /× \d/);
  await viewer.shows("fl-excerpt pre", ".sort()");
});

function tooManyTests(): string {
  const tests = Array(500_001).fill({ name: "t", outcome: "failed", counts: [] });
  return JSON.stringify({ format: "faultlens-run", version: 1, functions: [], tests });
}

const REFUSED: [string, () => string, RegExp, { skip?: string | boolean }][] = [
  ["a truncated zip", () => saved("cut.zip", bugsJsArchive().slice(0, 900)), /cut\.zip.*truncated/, {}],
  ["a JPEG", () => saved("cat.jpg", JPEG), /cat\.jpg.*(JPEG|image)/, {}],
  [
    "a run past the limit of tests",
    () => saved("huge.json.gz", gzipSync(tooManyTests())),
    /500,000 tests/,
    {},
  ],
  ["Express-15", () => bugZip("Express-15"), /bug has no coverage/, needsData],
  ["Shields-3", () => bugZip("Shields-3"), /No failing test has coverage/, needsData],
];
for (const [name, path, cause, options] of REFUSED) {
  test(`${name} is refused with its cause, and the open run stays usable`, options, async (t) => {
    const viewer = await open(t);
    await viewer.drop(diary);
    await viewer.ranks("parseDate");
    await viewer.drop(path());
    await viewer.shows("[role=alert]", cause);
    await viewer.idle();
    await viewer.click("button", "Put back");
    await viewer.lists("fl-ranking .rows .rank", ["=1.5", "=1.5"]);
  });
}

test("Cancel ends a load and its worker, and keeps the open run", async (t) => {
  const viewer = await open(t);
  await viewer.drop(diary);
  await viewer.ranks("parseDate");
  // New workers never hear of the files, so the load is still under way however fast the machine is.
  await viewer.page.evaluate(`Worker = class extends Worker {
    postMessage(message, ...rest) { if (message.path[0] !== "load") super.postMessage(message, ...rest); }
  }`);
  await viewer.drop(saved("shop.json", shopRun()));
  await viewer.shows("[role=status]", "Reading shop");
  await viewer.shows("progress");
  await eventually(() => assert.equal(viewer.page.workers().length, 2));
  await viewer.click("button", "Cancel");
  await eventually(() => assert.equal(viewer.page.workers().length, 1));
  await viewer.lists("progress", []);
  await viewer.ranks("parseDate");
});

test("the page is at most 1,500 KB gzipped", () => {
  const size = gzipSync(readFileSync(join(DIST, "index.html")), { level: 9 }).length;
  assert.ok(size <= 1_500_000, `It is ${size} bytes.`);
});

test("every test of a large run arrives, also in a view that is open from the start", async (t) => {
  const tests = Array.from({ length: 12_001 }, (_, n) => ({
    name: `case ${n}`,
    outcome: n === 12_000 ? "failed" : "passed",
    counts: [[n === 12_000 ? 1 : 0, 1]],
  }));
  const run = { format: "faultlens-run", version: 1, functions: [{ name: "f" }, { name: "g" }], tests };
  const viewer = await open(t, `${PAGE_URL}#view=tests`);
  await viewer.drop(saved("large.json", JSON.stringify(run)));
  await viewer.lists("fl-tests .rows .title", ["case 12000", "case 0"]);
  await viewer.shows("fl-tests .toolbar", "All 12,001");
  await viewer.lists("fl-why .entry .name", ["case 12000"]);
});
