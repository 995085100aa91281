import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { DIST, eventually } from "../support/browser.ts";
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import { root } from "../support/cli.ts";
import { useBrowser, Viewer } from "../support/viewer.ts";
import { shopRun } from "./shop.ts";

/** The least that the docs ask a host to allow. */
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:";

const FILES: Record<string, [type: string, body: string | Uint8Array]> = {
  "/": [
    "text/html",
    `<!doctype html><title>Host</title><link rel="stylesheet" href="bootstrap.css"><script src="host.js"></script>
    <div class="container text-center text-uppercase">
      <a class="btn btn-link" href="#/bugs/2">Next bug</a> <output></output>
      <faultlens-viewer id="a" src="Diary-1.zip" technique="ochiai" theme="light"></faultlens-viewer>
      <faultlens-viewer id="b" src="shop.json" technique="dstar" view="graph" theme="dark"></faultlens-viewer>
    </div><script src="faultlens-viewer.js"></script>`,
  ],
  "/host.js": [
    "text/javascript",
    `window.heard = []; window.keys = [];
    for (const name of ["load", "select", "error"]) {
      addEventListener("faultlens-" + name, ({ target, detail }) => heard.push([target.id, name, detail.code ?? detail.name].join(" ")));
    }
    addEventListener("keydown", (event) => keys.push(event.key + (event.defaultPrevented ? " prevented" : "")));
    addEventListener("hashchange", () => (document.querySelector("output").value = location.hash));`,
  ],
  "/bootstrap.css": ["text/css", readFileSync(join(root, "node_modules/bootstrap/dist/css/bootstrap.css"))],
  "/faultlens-viewer.js": ["text/javascript", readFileSync(join(DIST, "faultlens-viewer.js"))],
  "/index.html": ["text/html", readFileSync(join(DIST, "index.html"))],
  "/Diary-1.zip": ["application/zip", bugsJsArchive()],
  "/shop.json": ["application/json", shopRun()],
  "/favicon.ico": ["image/x-icon", ""],
};

const server = createServer(({ url = "" }, response) => {
  const [type = "text/plain", body] = FILES[url] ?? [];
  response
    .writeHead(url in FILES ? 200 : 404, {
      "content-type": type,
      ...(url === "/" && { "content-security-policy": POLICY }),
    })
    .end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close());
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const open = useBrowser();

test("two viewers and a Bootstrap host with its own routing leave each other alone", async (t) => {
  const { page } = await open(t, `${origin}/#/bugs/1`, { height: 1400 });
  const [a, b] = [new Viewer(page, "#a"), new Viewer(page, "#b")];
  await a.ranks("parseDate");
  await b.shows(".suspect", "discount");

  await a.click("fl-ranking [role=row]", "addEntry");
  await a.press("6", "/");
  await page.keyboard.type("day");
  await a.shows("[role=tab][aria-selected=true]", "Tests");
  await b.shows("[role=tab][aria-selected=true]", "Graph");
  assert.deepEqual(
    [page.url(), await page.title(), await page.evaluate("keys")],
    [`${origin}/#/bugs/1`, "Host", []],
  );

  const style = (selector: string) =>
    page.$eval(selector, (element) => {
      const { fontSize, color, textAlign, textTransform } = getComputedStyle(element);
      return [fontSize, color, textAlign, textTransform];
    });
  assert.deepEqual(await style("a.btn"), ["14px", "rgb(51, 122, 183)", "center", "uppercase"]);
  assert.deepEqual(await style(a.deep("fl-why .summary")), ["14px", "rgb(26, 30, 38)", "start", "none"]);
  assert.deepEqual(await style(b.deep("fl-why .summary")), ["14px", "rgb(230, 233, 239)", "start", "none"]);

  await page.click("a.btn");
  await page.keyboard.press("x");
  await eventually(async () => assert.equal(await page.$eval("output", ({ value }) => value), "#/bugs/2"));
  assert.deepEqual(await page.evaluate("keys"), ["x"]);
  await a.explains("addEntry");
  await b.explains("discount");
});

test("a host drives a viewer by attributes and files, and hears of loads, selections and errors", async (t) => {
  const { page } = await open(t, `${origin}/`);
  const a = new Viewer(page, "#a");
  await a.ranks("parseDate");
  await page.evaluate(
    `a.files = [new File([${JSON.stringify(shopRun())}], "mine.json")]; a.setAttribute("level", "file")`,
  );
  await a.ranks("src/mail/send.js");
  page.removeAllListeners("console");
  await page.evaluate(`a.src = "gone.zip"`);
  await a.shows("[role=alert]", "Could not load gone.zip: the server answered 404.");
  const heard = (await page.evaluate("heard")) as string[];
  for (const event of [
    "a load Diary-1",
    "a select parseDate",
    "a load mine",
    "a select src/mail/send.js",
    "a error unreachable",
  ]) {
    assert.ok(heard.includes(event), `${event} is not among ${heard}`);
  }
});

test("a viewer that leaves the document frees its worker, and loads again when it returns", async (t) => {
  const { page } = await open(t, `${origin}/`);
  await new Viewer(page, "#a").ranks("parseDate");
  await new Viewer(page, "#b").explains("discount");
  await page.evaluate("window.kept = a; a.remove()");
  await eventually(() => assert.equal(page.workers().length, 1));
  await page.evaluate("b.before(kept)");
  await new Viewer(page, "#a").ranks("parseDate");
});

test("the standalone page loads #src", async (t) => {
  const viewer = await open(t, `${origin}/index.html#src=Diary-1.zip&view=matrix`);
  await viewer.lists("fl-matrix .suspect", ["parseDate"]);
});
