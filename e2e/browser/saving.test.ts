import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { PAGE_URL } from "../support/browser.ts";
import { faultlens, scratchFolder } from "../support/cli.ts";
import { useBrowser, VIEWS } from "../support/viewer.ts";
import { save } from "./giving.ts";
import { saved, shopRun, withShop } from "./shop.ts";

const MARKUP = ` </script><!--<img src=x onerror="window.injected=1">$&`;

const open = useBrowser();

test("the ranking and the matrix are exported as they are shown", async (t) => {
  const viewer = await withShop(open(t));
  await viewer.press("x");
  const text = async (item: RegExp, name: string) => readFileSync(await save(viewer, item, name), "utf8");
  const { technique, ranking } = JSON.parse(await text(/^JSON/, "shop-ranking.json"));
  assert.deepEqual([technique, ranking[0].name], ["ochiai", "send"]);
  assert.match(await text(/^CSV All/, "shop-ranking.csv"), /^rank.*\r?\n1\.5,.*send/);
  assert.match(await text(/^Markdown/, "shop-ranking.md"), /\|.*send/);
  assert.equal(JSON.parse(await text(/^SARIF/, "shop.sarif")).version, "2.1.0");
  assert.match(await text(/^TCM/, "shop.tcm"), /^#tests\ncart.gives.a.bulk.discount FAILED/);
  await viewer.shows("fl-notices [role=status]", /TCM/);
});

test("a saved run file and a saved report both reopen with the user's choices", async (t) => {
  const viewer = await withShop(open(t));
  await viewer.press("x");
  const runFile = await save(viewer, /^Run file/, "shop.json.gz");
  const report = await save(viewer, /^HTML report/, "shop.html");
  await viewer.press("u");
  await viewer.ranks("discount");
  await viewer.drop(runFile);
  await viewer.click(".question button", "Replace shop");
  await viewer.ranks("send");
  await (await open(t, `${pathToFileURL(report)}#technique=ochiai`)).ranks("send");
});

test("Save says that a run holds source text and values, and leaves out what is unticked", async (t) => {
  const viewer = await open(t, PAGE_URL);
  await viewer.click("button", "Try an example");
  const savedWithout = async (part?: string): Promise<boolean[]> => {
    if (part) {
      await viewer.click("fl-save-menu button", "Save");
      await viewer.click("fl-save-menu label", part);
      await viewer.press("Escape");
    }
    const text = `${gunzipSync(readFileSync(await save(viewer, /^Run file/, "example.json.gz")))}`;
    return [text.includes(".sort()"), JSON.parse(text).experiments?.values?.length > 0];
  };
  assert.deepEqual(await savedWithout(), [true, true]);
  assert.deepEqual(await savedWithout("Values of calls"), [true, false]);
  assert.deepEqual(await savedWithout("Source text"), [false, false]);
});

test("a report shows markup in titles, paths and sources as text in every view", async (t) => {
  const out = join(scratchFolder(), "report.html");
  const input = saved("<img src=x onerror=alert(1)>.json", shopRun({ suffix: MARKUP }));
  assert.equal(faultlens(["report", input, "--out", out]).status, 0);
  const viewer = await open(t, `${pathToFileURL(out)}#technique=ochiai`);
  await viewer.explains(`discount${MARKUP}`);
  for (const view of VIEWS) {
    await viewer.click("[role=tab]", view);
    await viewer.shows(`fl-${view.toLowerCase()} :is(span,code)`, "<img src=x onerror=");
    await viewer.lists("img", []);
  }
  assert.equal(await viewer.page.evaluate("window.injected"), undefined);
});

test("the page's policy lets no other script run", async (t) => {
  const viewer = await open(t, PAGE_URL);
  viewer.page.removeAllListeners("console");
  const outside = pathToFileURL(saved("outside.js", "window.injected = 1")).href;
  const blocked = await viewer.page.evaluate(async (src) => {
    const directives = [];
    for (const script of [{ src }, { text: "window.injected = 1" }]) {
      const violation = new Promise<SecurityPolicyViolationEvent>((resolve) =>
        addEventListener("securitypolicyviolation", resolve),
      );
      document.body.append(Object.assign(document.createElement("script"), script));
      directives.push((await violation).effectiveDirective);
    }
    return directives;
  }, outside);
  assert.deepEqual(blocked, ["script-src-elem", "script-src-elem"]);
  assert.equal(await viewer.page.evaluate("window.injected"), undefined);
});

test("open prints where the page is, even with no browser to start", async (t) => {
  const env = { PATH: scratchFolder(), TMPDIR: scratchFolder() };
  const empty = faultlens(["open"], { env });
  assert.deepEqual([empty.status, fileURLToPath(empty.stdout.trim())], [0, fileURLToPath(PAGE_URL)]);
  const { stdout } = faultlens(["open", saved("shop.json", shopRun()), "--failing", "mail"], { env });
  await (await open(t, `${stdout.trim()}#technique=ochiai`)).ranks("send");
});
