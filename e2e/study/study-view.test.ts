import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { click, drop, eventually, find, launch, texts, visit } from "../support/browser.ts";
import { faultlens, scratchFolder } from "../support/cli.ts";
import { fixAt, smallStudy } from "./small-bugs.ts";
import { violations } from "./violations.ts";

const STUDY = ">>> faultlens-study >>>";
const folder = smallStudy();
const [bugs, catalog] = [join(folder, "bugs"), join(folder, "catalog.json")];

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

async function studied(...paths: string[]) {
  const seen = await visit(browser);
  await drop(seen.page, paths);
  await find(seen.page, `${STUDY} h2`, "2 bugs compared");
  return seen;
}

test("a dropped folder of bugs gives the tables that the command line gives", async () => {
  const { page, errors, requests } = await studied(folder);
  await find(page, `${STUDY} #left-out tr`, /Diary-3 skipped/);
  assert.equal((await page.$$(`${STUDY} figure > svg .curve`)).length, 4);
  assert.deepEqual(await violations(page, { include: "faultlens-viewer" }), []);

  const downloadPath = scratchFolder();
  await (
    await page.createCDPSession()
  ).send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath });
  await click(page, `${STUDY} button`, "Save Summary as CSV");
  await click(page, `${STUDY} button`, "Markdown");
  const printed = (format) =>
    faultlens(["evaluate", bugs, catalog, "--format", format, "--table", "summary"]).stdout;
  const [csv, markdown] = [printed("csv"), printed("markdown")];
  await eventually(() => assert.equal(readFileSync(join(downloadPath, "summary.csv"), "utf8"), csv));
  await eventually(() =>
    assert.ok(readFileSync(join(downloadPath, "study.md"), "utf8").startsWith(markdown)),
  );
  assert.deepEqual([errors, requests], [[], []]);
});

test("a study that is cancelled says so, shows no figures of other files, and can go on", async () => {
  const { page } = await studied(bugs, catalog);
  await page.$eval(">>> faultlens-study", async (study) => {
    study.files = [...study.files];
    await study.updateComplete;
    study.shadowRoot.querySelector("button").click();
  });
  await find(page, `${STUDY} h2`, "The study was cancelled");
  await click(page, `${STUDY} button`, "Read them again");
  await find(page, `${STUDY} h2`, "2 bugs compared");
});

test("techniques, the reference and the protocol can be changed", async () => {
  const { page } = await studied(bugs, catalog);
  await click(page, `${STUDY} button`, "Techniques");
  await click(page, `${STUDY} .techniques label`, /^wenfl$/);
  await find(page, `${STUDY} #comparisons tr`, /^wenfl ochiai/);
  await page.keyboard.press("Escape");
  await (await find(page, `${STUDY} select`, "wenfl")).select("wenfl");
  await find(page, `${STUDY} #comparisons tr`, /^ochiai wenfl/);
  await click(page, `${STUDY} label`, "One failing test at a time");
  await find(page, `${STUDY} #per-failing-test tr`, /^ochiai 2 1\.00 1\.41 1\.00$/);
  assert.equal((await texts(page, `${STUDY} #summary tbody tr`)).length, 5);
});

test("the catalogue can follow the bugs, and a bug opens with its fault marked", async () => {
  const { page } = await visit(browser);
  await drop(page, [join(bugs, "Diary-1.zip"), join(bugs, "Diary-2.zip")]);
  await find(page, `${STUDY} #left-out tr`, /Diary-1 skipped No faulty function is known/);
  await drop(page, [catalog]);
  await click(page, `${STUDY} #ranks button`, "Diary-2");
  await find(page, ">>> fl-ranking >>> [role=row]:has(.badge.fault)", "pad");
});

test("run files with a table of faults are a study, not shards of one run", async () => {
  const run = (counts) =>
    JSON.stringify({
      ...{ format: "faultlens-run", version: 1, functions: [{ name: "f" }, { name: "g" }] },
      tests: [{ name: "fails", outcome: "failed", counts }],
    });
  const files = {
    "A-1.json": run([[0, 1]]),
    "A-2.json": run([
      [0, 1],
      [1, 1],
    ]),
    "faults.csv": "bug,name\nA-1,f\nA-2,g\n",
  };
  const { page } = await studied(scratchFolder(files));
  await find(page, `${STUDY} #summary tr`, /^ochiai 2 1\.25/);
});

test("a diff dropped on an open run marks the fault", async () => {
  const { page } = await visit(browser);
  await drop(page, [join(bugs, "Diary-1.zip")]);
  await find(page, ">>> fl-ranking >>> [role=row]", "pad");
  await drop(page, [join(scratchFolder({ "fix.diff": fixAt("lib/dates.js", 4) }), "fix.diff")]);
  await find(page, ">>> fl-ranking >>> [role=row]:has(.badge.fault)", "pad");
});
