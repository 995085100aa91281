/** Runs the same tests in Chromium and in Firefox. They share one page in each, since loading it costs the most. */
import assert from "node:assert/strict";
import { after, afterEach, describe } from "node:test";
import type { Browser } from "puppeteer-core";
import { BROWSERS, type BrowserName } from "../../pkg/scripts/browsers.ts";
import { launch, visit, type Visit } from "./browser.ts";
import { Viewer } from "./viewer.ts";

/** `FAULTLENS_BROWSER` names one to run alone. */
export const BOTH_BROWSERS = (Object.keys(BROWSERS) as BrowserName[]).filter(
  (name) => name === (process.env.FAULTLENS_BROWSER ?? name),
);

export interface Setting {
  view?: string;
  technique?: string;
  level?: string;
  cause?: string;
  line?: string;
  theme?: "light" | "dark";
  width?: number;
  height?: number;
}

/** Opens a run file's text in place of the last test's. */
export type Show = (run: string, setting?: Setting) => Promise<Viewer>;

export function inBothBrowsers(define: (show: Show) => void): void {
  for (const name of BOTH_BROWSERS) {
    describe(`in ${name}`, () => {
      let browser: Browser | undefined;
      let seen: Visit | undefined;
      after(() => browser?.close());
      afterEach(() =>
        assert.deepEqual(seen ? [...seen.errors.splice(0), ...seen.requests.splice(0)] : [], []),
      );
      define(async (run, setting) => {
        seen ??= await visit((browser ??= await launch(name)));
        return show(new Viewer(seen.page), run, setting);
      });
    });
  }
}

export async function show(viewer: Viewer, run: string, setting: Setting = {}): Promise<Viewer> {
  const { width = 1280, height = 720, ...attributes } = setting;
  await viewer.page.setViewport({ width, height });
  await viewer.page.$eval(
    "faultlens-viewer",
    (element, run, attributes) =>
      new Promise<void>((loaded) => {
        element.addEventListener("faultlens-load", () => loaded(), { once: true });
        const unset = { view: null, technique: null, level: null, theme: null, cause: null, line: null };
        Object.assign(element, unset, attributes, { files: [new File([run], "run.json")] });
      }),
    run,
    attributes,
  );
  await viewer.idle();
  await viewer.page.focus(viewer.deep(".app"));
  return viewer;
}
