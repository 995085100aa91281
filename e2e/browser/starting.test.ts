// What the viewer says when its engine cannot start.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { pathToFileURL } from "node:url";
import { DIST } from "../support/browser.ts";
import { scratchFolder } from "../support/cli.ts";
import { useBrowser } from "../support/viewer.ts";
import { shopRun } from "./shop.ts";

const open = useBrowser();
const script = readFileSync(join(DIST, "faultlens-viewer.js"));

/** Opens a host page that begins with `head`, and gives a function that loads a run there. */
async function host(t: TestContext, head: string): Promise<() => Promise<string>> {
  const html = `<!doctype html>${head}<script src="viewer.js"></script><faultlens-viewer id="a"></faultlens-viewer>`;
  const folder = scratchFolder({ "host.html": html, "viewer.js": script });
  const { page } = await open(t);
  // The browser itself logs what a policy forbids.
  page.removeAllListeners("console");
  await page.goto(pathToFileURL(join(folder, "host.html")).href);
  return () =>
    page.evaluate(`new Promise((resolve) => {
      a.addEventListener("faultlens-load", () => resolve("loaded"));
      a.addEventListener("faultlens-error", ({ detail }) => resolve(detail.code + ": " + detail.message));
      a.files = [new File([${JSON.stringify(shopRun())}], "shop.json")];
    })`) as Promise<string>;
}

for (const [policy, reason] of [
  ["script-src file:; worker-src blob:", /WebAssembly/],
  ["script-src file: 'wasm-unsafe-eval'; worker-src 'none'", /worker/i],
] as const) {
  test(`the policy "${policy}" is named as the cause`, async (t) => {
    const load = await host(t, `<meta http-equiv="Content-Security-Policy" content="${policy}">`);
    const [cause, advice] = (await load()).split("This page's Content-Security-Policy must allow");
    assert.match(cause!, /^engine-not-started: /);
    assert.match(cause!, reason);
    assert.ok(advice);
  });
}

test("any other failure gives its own reason, and the next load tries again", async (t) => {
  const load = await host(
    t,
    `<script>
      const { compile } = WebAssembly;
      addEventListener("faultlens-error", () => (WebAssembly.compile = compile));
      WebAssembly.compile = () => Promise.reject(new RangeError("Out of memory"));
    </script>`,
  );
  const message = await load();
  assert.match(message, /^engine-not-started: The engine could not start: Out of memory\./);
  assert.doesNotMatch(message, /Content-Security-Policy/);
  assert.equal(await load(), "loaded");
});
