/** Drives a stock Chromium or Firefox through puppeteer-core. */
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import puppeteer, { type Browser, type ElementHandle, type Page } from "puppeteer-core";
import { BROWSERS, type BrowserName, executableOf } from "../../pkg/scripts/browsers.ts";
import { scratchFolder } from "./cli.ts";

export const DIST = fileURLToPath(new URL("../../pkg/dist/", import.meta.url));
export const PAGE_URL = pathToFileURL(join(DIST, "index.html")).href;

const PATIENCE_MS = 120_000;

let downloadFolder: string | undefined;

/** Where the browsers of this process save files. */
export function downloads(): string {
  return (downloadFolder ??= scratchFolder());
}

export function launch(name: BrowserName = "chromium"): Promise<Browser> {
  const common = { executablePath: executableOf(BROWSERS[name]), timeout: PATIENCE_MS };
  if (name === "firefox") {
    const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": downloads() };
    return puppeteer.launch({ ...common, browser: "firefox", extraPrefsFirefox });
  }
  const args = ["--disable-background-networking", "--disable-component-update", "--no-pings"];
  // Chromium's sandbox refuses to start as root.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({
    ...common,
    args,
    downloadBehavior: { policy: "allow", downloadPath: downloads() },
  });
}

export interface Visit {
  page: Page;
  /** Console errors and uncaught exceptions. */
  errors: string[];
  /** Every request for anything but a local file, a Blob or a data URL. */
  requests: string[];
}

export interface VisitOptions {
  width?: number;
  height?: number;
  /** The system's preference. Chromium only. */
  scheme?: "light" | "dark";
}

/** Opens `url` in a new tab and records what goes wrong there. */
export async function visit(browser: Browser, url = PAGE_URL, options: VisitOptions = {}): Promise<Visit> {
  const { width = 1440, height = 900, scheme } = options;
  const page = await browser.newPage();
  const seen: Visit = { page, errors: [], requests: [] };
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("console", (message) => message.type() === "error" && seen.errors.push(message.text()));
  // The page asks before it is left with unsaved choices.
  page.on("dialog", (dialog) => void dialog.accept());
  page.on("pageerror", (error) => seen.errors.push(String(error)));
  page.on(
    "request",
    (request) => /^(file|blob|data):/.test(request.url()) || seen.requests.push(request.url()),
  );
  await page.setViewport({ width, height });
  if (scheme) await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
  await page.goto(url);
  return seen;
}

/** Drags files or folders from disk onto the page, as the operating system would. Chromium only. */
export async function drop(page: Page, paths: string[], at = { x: 240, y: 300 }): Promise<void> {
  const devtools = await page.createCDPSession();
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await devtools.send("Input.dispatchDragEvent", { type, data, ...at });
  }
  await devtools.detach();
}

/** The text of everything that matches a selector, with white space collapsed. `>>>` enters shadow roots. */
export function texts(page: Page, selector: string): Promise<string[]> {
  return page.$$eval(selector, (all) => all.map((one) => one.textContent.replace(/\s+/g, " ").trim()));
}

/** Repeats `attempt` until it stops throwing, and gives its last error if it never does. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + Number(process.env.FAULTLENS_PATIENCE_MS ?? PATIENCE_MS);
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resume) => setTimeout(resume, 50));
    }
  }
}

/** Waits for the first match of `selector` whose text or label holds `text`. */
export function find(page: Page, selector: string, text: string | RegExp = ""): Promise<ElementHandle> {
  return eventually(async () => {
    const all = await page.$$(selector);
    const labels = await page.evaluate(
      (...all) => all.map((one) => `${one.ariaLabel ?? ""} ${one.textContent}`.replace(/\s+/g, " ").trim()),
      ...all,
    );
    const found =
      all[labels.findIndex((one) => (typeof text === "string" ? one.includes(text) : text.test(one)))];
    if (!found)
      throw new Error(`No ${selector} shows ${text}. Found: ${JSON.stringify(labels.slice(0, 20))}`);
    return found;
  });
}

/** Clicks, with the mouse, what `find` finds. */
export function click(page: Page, selector: string, text?: string | RegExp): Promise<void> {
  return eventually(async () => (await find(page, selector, text)).click());
}
