/** What hosts and addresses ask of the viewer, in both browsers. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import type { Browser, Page } from "puppeteer-core";
import { servePage } from "../../pkg/src/why/rounds/serve.ts";
import { BOTH_BROWSERS } from "../support/both-browsers.ts";
import { DIST, eventually, launch, visit } from "../support/browser.ts";
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import { root } from "../support/cli.ts";
import { Viewer } from "../support/viewer.ts";
import { drop, pick, save } from "./giving.ts";
import { runWith } from "./pieces.ts";
import { saved, shopRun } from "./shop.ts";
import { storyWithLinesAbove } from "./story.ts";

const HOST_SCRIPT = `import "faultlens/viewer";
  window.errors = [];
  addEventListener("faultlens-error", ({ detail }) => errors.push(detail));
  window.mount = (properties, parent = document.body) => {
    window.viewer?.remove();
    errors.length = 0;
    parent.append((window.viewer = Object.assign(document.createElement("faultlens-viewer"), properties)));
  };`;

const FILES: Record<string, string | Uint8Array> = {
  "/host.html": `<!doctype html><html dir="rtl"><dialog style="width: 90%"></dialog><input type="file"><script type="module" src="host.js"></script>`,
  "/host.js": buildSync({
    stdin: { contents: HOST_SCRIPT, resolveDir: root },
    bundle: true,
    format: "esm",
    write: false,
  }).outputFiles[0]!.text,
  "/index.html": readFileSync(join(DIST, "index.html")),
  "/Diary-1.zip": bugsJsArchive(),
  "/shop.json": shopRun(),
};

const server = createServer(({ url = "" }, response) => {
  if (url === "/cut.zip")
    return void response.writeHead(200, { "content-length": 900 }).write("PK", () => response.socket?.end());
  response
    .writeHead(200, { "content-type": url.endsWith(".js") ? "text/javascript" : "text/html" })
    .end(FILES[url]);
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close().closeAllConnections());
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

for (const name of BOTH_BROWSERS) {
  describe(`in ${name}`, () => {
    let browser: Browser;
    before(async () => void (browser = await launch(name)));
    after(() => browser.close());

    describe("an element that a bundler brought", () => {
      let page: Page;
      let viewer: Viewer;
      before(async () => (viewer = new Viewer((page = (await visit(browser, `${origin}/host.html`)).page))));
      const hears = (code: string, message: RegExp): Promise<void> =>
        eventually(async () => {
          const errors = (await page.evaluate("errors")) as { code: string; message: string }[];
          assert.match(errors.find((error) => error.code === code)?.message ?? "", message);
        });

      it("gives the defaults of what is unset, and reports what is wrong", async () => {
        await page.evaluate("mount({})");
        assert.deepEqual(
          await page.evaluate(
            "[viewer.src, viewer.technique, viewer.level, viewer.view, viewer.theme, viewer.getAttributeNames()]",
          ),
          [null, "combined", "function", "ranking", "auto", []],
        );
        await page.evaluate(`mount({ src: "shop.json", technique: "nope", level: "line" })`);
        await hears("unknown-technique", /nope/);
        await hears("invalid-argument", /"line" is not a level/);
        await page.evaluate(`viewer.src = "cut.zip"`);
        await hears("unreachable", /cut\.zip: the download was cut short/);
      });

      it("opens the last input that it was given, at the view that it was given", async () => {
        await page.evaluate(`mount({ src: "shop.json", view: "files" })`);
        await viewer.lists("fl-file-list .name", ["shop.json"]);
        await page.evaluate(`viewer.remove(); new Promise((later) => setTimeout(later))`);
        await page.evaluate(
          `viewer.src = "Diary-1.zip"; viewer.updateComplete.then(() => document.body.append(viewer))`,
        );
        await viewer.lists("fl-file-list .name", ["Diary-1.zip"]);
        await page.evaluate("viewer.files = []");
        await viewer.shows("fl-landing");
        assert.equal(await page.evaluate("viewer.src"), null);

        await (await page.$("input"))!.uploadFile(saved("mine.json", shopRun()));
        await page.evaluate(
          `{ const input = document.querySelector("input"); viewer.files = input.files; input.value = ""; }`,
        );
        await viewer.lists("fl-file-list .name", ["mine.json"]);
      });

      it("keeps its keys, its focus and its direction inside a host's dialog", async () => {
        await page.evaluate(
          `mount({ src: "shop.json", view: "code" }, document.querySelector("dialog")); viewer.parentNode.showModal()`,
        );
        await viewer.shows("fl-code code", "items.length");
        assert.equal(
          await page.$eval(viewer.deep("fl-code code"), (code) => getComputedStyle(code).direction),
          "ltr",
        );
        await viewer.click("button", "Technique:");
        await viewer.press("Escape");
        await viewer.shows("button[aria-expanded=false]", "Technique:");
        await viewer.click("button", "Technique:");
        await viewer.click("fl-technique-picker .item", /^Tarantula/);
        assert.deepEqual(
          await page.evaluate(
            "[viewer.parentNode.open, document.activeElement === viewer, viewer.technique]",
          ),
          [true, true, "tarantula"],
        );
        await page.close();
      });
    });

    describe("the page", () => {
      let page: Page;
      let viewer: Viewer;
      before(async () => (viewer = new Viewer((page = (await visit(browser, `${origin}/index.html`)).page))));
      const address = (): Promise<string> => page.evaluate(() => location.hash);
      const asksBeforeLeaving = (): Promise<boolean> =>
        page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

      it("reads a formula and a line from its address, names the selected line there, and closes on Back", async () => {
        await page.evaluate(
          `location.hash = "src=shop.json&technique=ef+*+ef/(ep+nf+1)&line=src/mail/send.js:6"`,
        );
        await viewer.explains("header");
        await viewer.shows("button", "Technique: ef * ef/(ep+nf+1)");
        await viewer.click("fl-ranking [role=row]", "discount");
        await eventually(async () => assert.match(await address(), /&line=src\/cart.js:5$/));
        await page.evaluate("history.back()");
        await viewer.shows("fl-landing");
        assert.deepEqual([await address(), await page.title()], ["", "faultlens"]);
      });

      it("saves the whole view, asks before unsaved choices are lost, and opens a saved report", async () => {
        await drop(viewer, ["shop.json", shopRun()]);
        await viewer.click("button", "Technique:");
        await viewer.click("fl-technique-picker .item", /^Ochiai\b/);
        await viewer.click("button", /^Statements$/);
        assert.equal(await asksBeforeLeaving(), false);
        await viewer.press("x");
        assert.equal(await asksBeforeLeaving(), true);
        const ranking = await viewer.texts("fl-ranking .rows [role=row]");
        const runFile = await save(viewer, /^Run file/, "shop.json.gz");
        assert.equal(await asksBeforeLeaving(), false);
        await viewer.click("fl-save-menu button", "Save");
        await viewer.shows("fl-save-menu fieldset", "titles and errors always stay");
        await viewer.click("fl-save-menu label", "Source text of 3 files");
        await viewer.press("Escape");
        const report = await save(viewer, /^HTML report/, "shop.html");

        for (const [path, sources] of [
          [runFile, /Sources\s*3 files/],
          [report, /Sources\s*None/],
        ] as const) {
          await page.evaluate(`location.hash = "src=Diary-1.zip&technique=dstar"`);
          await viewer.shows(".brand", "Diary-1");
          await pick(viewer, path);
          await viewer.click(".question button", "Replace Diary-1");
          await viewer.lists("fl-ranking .rows [role=row]", ranking);
          await viewer.shows("button", "Technique: Ochiai");
          await viewer.click("[role=tab]", "Files");
          await viewer.shows("fl-files .fact", sources);
        }
      });

      it("can be used by touch", async () => {
        await page.setViewport({ width: 420, height: 800, hasTouch: name === "chromium" });
        await page.evaluate(`location.hash = "src=shop.json&technique=ochiai"`);
        await viewer.shows(".totals", "3 failing");
        await viewer.tap("button", "Technique:");
        await viewer.tap("fl-technique-picker .item", /^Tarantula/);
        await viewer.shows("button[aria-expanded=false]", "Technique: Tarantula");
        await viewer.tap("[role=tab]", "Files");
        await viewer.tap("button", "Remove shop.json");
        await viewer.shows("fl-landing");
        await viewer.tap("button", "Undo");
        await viewer.shows(".totals", "3 failing");
      });

      it("follows a watch, and keeps the user's choices and view", async (t) => {
        const watch = await servePage(`${FILES["/index.html"]}`, "shop");
        t.after(watch.close);
        watch.show(gzipSync(shopRun()));
        await page.setViewport({ width: 1280, height: 900 });
        await page.goto(`${watch.url}&technique=ochiai`);
        await viewer.click("fl-ranking [role=row]", "send");
        await viewer.press("x");
        await viewer.click("fl-ranking [role=row]", "format");

        // The edit mends one test, and moves all the code down a line.
        const edited = JSON.parse(runWith((test, index) => (index === 0 ? [] : test)));
        for (const element of [...edited.functions, ...edited.statements])
          Object.assign(element, { line: element.line + 1, endLine: element.endLine + 1 });
        for (const path in edited.sources) edited.sources[path] = `\n${edited.sources[path]}`;
        watch.show(gzipSync(JSON.stringify(edited)));
        await viewer.shows(".totals", "2 failing");
        await viewer.explains("format");
        await viewer.ranks("discount", "header");
        await viewer.press("u");
        await viewer.ranks("discount", "send", "header");
        await viewer.shows(".totals", "2 failing");
        watch.close();
        await viewer.shows("[role=alert]", "Disconnected.");
      });

      it("says how a round goes, and keeps a ruled-out line, the search and the zoom through it", async (t) => {
        const watch = await servePage(`${FILES["/index.html"]}`, "story");
        t.after(watch.close);
        const showWithComments = (count: number) =>
          watch.show(gzipSync(JSON.stringify(storyWithLinesAbove(count))));
        const zoom = () =>
          page.$eval(
            viewer.deep("fl-graph [style*=scale]"),
            (graph) => /scale\(.*/.exec(graph.style.transform)![0],
          );
        showWithComments(1);
        await page.goto(`${watch.url}&level=statement&line=src/discount.js:3`);
        await viewer.shows("fl-why .place", "src/discount.js:3");
        await viewer.click("fl-why button", "Not the bug");
        await viewer.press("/");
        await page.keyboard.type("discount");
        await viewer.press("Enter", "4", "+");
        const zoomed = await zoom();

        watch.tell({ state: "running" });
        await viewer.shows(
          "[role=status]",
          "Running the tests. What is shown is from before your last edit.",
        );
        watch.tell({ state: "failed", reason: "SyntaxError in src/cart.js." });
        await viewer.shows("[role=alert]", "The tests failed to run. SyntaxError in src/cart.js.");
        // Without the comment, the bug is on the line whose number was ruled out.
        showWithComments(0);
        await viewer.lists(".notice.watch", []);
        await viewer.idle();
        assert.equal(await zoom(), zoomed);
        await viewer.press("1");
        await viewer.lists("fl-ranking .rows .location", ["src/discount.js:3", "src/discount.js:4"]);
        await viewer.shows("fl-ranking [role=status]", "2 of 7 statements");
      });
    });
  });
}
