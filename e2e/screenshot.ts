/** Regenerates docs/screenshot.png from the built page: `npx tsx e2e/screenshot.ts`. */
import { join } from "node:path";
import { launch, visit } from "./support/browser.ts";
import { root } from "./support/cli.ts";
import { Viewer } from "./support/viewer.ts";

const browser = await launch();
try {
  const { page } = await visit(browser, undefined, { scheme: "light" });
  await page.setViewport({ width: 1280, height: 760, deviceScaleFactor: 1.5 });
  const viewer = new Viewer(page);
  await viewer.click("button", "Try an example");
  await viewer.shows("fl-suspect .listing");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(root, "docs/screenshot.png") });
} finally {
  await browser.close();
}
