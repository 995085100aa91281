import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { BOTH_BROWSERS } from "../support/both-browsers.ts";
import { click, eventually, find, launch, texts, visit } from "../support/browser.ts";
import { faultlens, scratchFolder } from "../support/cli.ts";
import { bugZip, needsData } from "../support/data.ts";
import { violations } from "./violations.ts";
import { catalog } from "./shared-bugs.ts";
import { HOSTILE, smallStudy } from "./small-bugs.ts";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

function generate(...args: string[]) {
  const out = join(scratchFolder(), "my site");
  const { status, stderr } = faultlens(["site", ...args, "--out", out]);
  assert.equal(status, 0, stderr);
  return out;
}

const fileUrl = (...parts: string[]) => pathToFileURL(join(...parts)).href;
const listed = (page) => texts(page, "#bugs tbody tr:not([hidden]) th");
const follow = (page, selector: string, text: RegExp) =>
  Promise.all([page.waitForNavigation(), click(page, selector, text)]);
const markedRow = (page, name: string) => find(page, ">>> fl-ranking >>> [role=row]:has(.badge.fault)", name);

describe("the site of the BugsJS catalogue, opened from disk", needsData, () => {
  let site;
  before(
    () =>
      (site = generate(bugZip("Hexo-3"), bugZip("Express-15"), bugZip("Shields-3"), "--catalog", catalog())),
  );

  it("filters, opens Hexo-3 and marks its faulty function in the viewer", async () => {
    const entries = JSON.parse(readFileSync(catalog(), "utf8"));
    const tests = [
      (bug) => bug.project === "Hexo",
      (bug) => bug.tax.startsWith("IncorFI-"),
      (bug) => bug.pan_cat.some((label) => label.startsWith("IF-")),
    ];
    const expected = (match) =>
      entries
        .filter((bug) => tests[match]((holds) => holds(bug)))
        .map((bug) => `${bug.project}-${bug.bugId}`);
    const { page, errors, requests } = await visit(browser, fileUrl(site, "index.html"));
    assert.equal((await listed(page)).length, 453);

    for (const label of ["Hexo", "Incorrect feature implementation", "If-related"])
      await click(page, ".choice", label);
    assert.deepEqual((await listed(page)).sort(), expected("every").sort());
    await click(page, "label", "Match any");
    assert.deepEqual((await listed(page)).sort(), expected("some").sort());
    await click(page, "label", "Match all");
    assert.deepEqual((await listed(page)).sort(), expected("every").sort());

    await follow(page, "#bugs a", /^Hexo-3$/);
    await find(page, ".diff .added", "var path = this.path;");
    for (const title of ["Hexo Helpers is is_home", "Hexo Core Post render()"])
      await find(page, ".tests li", title);
    await markedRow(page, "isHomeHelper");
    assert.equal((await page.$$(">>> fl-ranking >>> .badge.fault")).length, 1);

    await page.goBack();
    await eventually(async () => assert.equal((await listed(page)).length, expected("every").length));
    await click(page, "#clear");
    assert.deepEqual(await texts(page, "#count"), ["453 bugs"]);
    assert.deepEqual([errors, requests], [[], []]);
  });

  it("counts the tests that expose a bug apart from those that the catalogue lists", async () => {
    const { page } = await visit(browser, `${fileUrl(site, "index.html")}#coverage=yes`);
    assert.deepEqual((await texts(page, "#bugs thead th")).slice(-3), ["Listed", "Failing", "Rank"]);
    assert.deepEqual((await texts(page, "#bugs tbody tr:not([hidden]) td")).slice(-3, -1), ["14", "1"]);
  });

  it("has a page for every bug, and says why one has no viewer", async () => {
    assert.equal(readdirSync(join(site, "bugs")).length, 453);
    for (const [bug, reason] of [
      ["Express-15", "no coverage"],
      ["Shields-3", "No failing test has coverage"],
    ]) {
      const { page } = await visit(browser, fileUrl(site, `bugs/${bug}.html`));
      await find(page, ".notice", reason);
      assert.equal(await page.$("faultlens-viewer"), null);
    }
  });
});

describe("the site of a small catalogue", () => {
  let site;
  before(() => {
    const study = smallStudy();
    site = generate(
      join(study, "bugs"),
      "--catalog",
      join(study, "catalog.json"),
      "-t",
      "ochiai",
      "--tie-break",
      "calls",
      "--title",
      HOSTILE,
    );
  });

  for (const name of BOTH_BROWSERS) {
    describe(`its list, in ${name}`, () => {
      let own;
      before(async () => (own = name === "chromium" ? browser : await launch(name)));
      after(() => own === browser || own.close());

      it("takes filters from its address, searches and sorts", async () => {
        const { page } = await visit(own, `${fileUrl(site, "index.html")}#fix=IF-APC&fix=AS`);
        assert.deepEqual(await listed(page), ["../Odd one-1", "Diary-2"]);
        await click(page, "#clear");
        await page.type("[type=search]", "DATES.js");
        for (const order of [
          ["Diary-1", "Diary-2"],
          ["Diary-2", "Diary-1"],
        ]) {
          await click(page, "th button", "Rank");
          assert.deepEqual(await listed(page), order);
        }
        assert.match(page.url(), /#search=DATES.js&sort=-rank$/);
        await page.reload();
        assert.deepEqual(await listed(page), ["Diary-2", "Diary-1"]);
      });

      it("reads an address in any case, and says what in it means nothing", async () => {
        const { page } = await visit(
          own,
          `${fileUrl(site, "index.html")}#project=diary&sort=-Rank&match=ALL`,
        );
        assert.deepEqual(await listed(page), ["Diary-2", "Diary-1"]);
        assert.deepEqual(await texts(page, "#unknown:not([hidden]), label:has([type=radio]:checked)"), [
          "Match all",
        ]);
        await page.evaluate(`location.hash = "project=dairy&sort=size"`);
        await find(page, "#unknown:not([hidden])", "no project=dairy and no sort=size");
      });

      it("asks for one class of each group", async () => {
        const { page } = await visit(own, `${fileUrl(site, "index.html")}#project=Diary&fix=IF`);
        assert.deepEqual(await listed(page), ["Diary-1"]);
        await click(page, "#clear");
        for (const label of ["Diary", "If-related"]) await click(page, ".choice", label);
        await page.reload();
        assert.deepEqual(await listed(page), ["Diary-1"]);
        await click(page, ".choice", "Assignment");
        assert.deepEqual(await listed(page), ["Diary-1", "Diary-2"]);
      });
    });
  }

  it("refuses a path that does not exist, and writes nothing", () => {
    const study = smallStudy();
    const { status, stderr } = faultlens([
      "site",
      join(study, "bgus"),
      "--catalog",
      join(study, "catalog.json"),
      "--out",
      join(study, "site"),
    ]);
    assert.deepEqual([status, readdirSync(study).includes("site")], [1, false]);
    assert.match(stderr, /bgus cannot be read: there is no such file/);
  });

  it("keeps the catalogue's text as text, and its names inside the folder", async () => {
    const pages = readdirSync(site, { recursive: true }).filter((path) => path.endsWith(".html"));
    assert.equal(pages.length, 5);
    for (const path of pages) assert.doesNotMatch(readFileSync(join(site, path), "utf8"), /<img/, path);
    const { page } = await visit(browser, fileUrl(site, "index.html"));
    await follow(page, "#bugs a", /Odd one/);
    await find(page, ".labels a", HOSTILE);
    await find(page, ".notice", "diff cannot be read");
  });
  it("has no accessibility violations, light or dark", async () => {
    for (const [path, scheme] of [
      ["index.html", "light"],
      ["bugs/Diary-1.html", "light"],
      ["study.html", "dark"],
    ] as const) {
      const { page } = await visit(browser, fileUrl(site, path), { scheme });
      assert.deepEqual(await violations(page, { exclude: "faultlens-viewer" }), [], path);
    }
  });

  it("works under a path of a static host", async (context) => {
    const types = { html: "text/html", css: "text/css", js: "text/javascript" };
    const server = createServer(({ url }, response) => {
      response
        .setHeader("content-type", types[url!.split(".").at(-1)!])
        .end(readFileSync(join(site, url!.replace("/docs/", ""))));
    });
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    context.after(() => server.close().closeAllConnections());
    const { page, errors } = await visit(
      browser,
      `http://127.0.0.1:${server.address().port}/docs/index.html`,
    );
    await follow(page, "#bugs a", /Diary-1/);
    await markedRow(page, "parseDate");
    await click(page, ">>> fl-options-menu >>> button", "Options");
    await find(page, ">>> fl-options-menu >>> [aria-pressed=true]", /calls/i);
    await follow(page, "nav a", /Study/);
    await find(page, "#summary tbody tr", /ochiai/);
    await follow(page, "#ranks a", /Diary-2/);
    assert.deepEqual(await texts(page, "h1"), ["Diary-2"]);
    assert.deepEqual(errors, []);
  });
});
