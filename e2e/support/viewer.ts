/** Uses the viewer as a person would, and reads what it shows. */
import assert from "node:assert/strict";
import { after, before, type TestContext } from "node:test";
import { type Browser, type KeyInput, type Page, Puppeteer } from "puppeteer-core";
import type { BrowserName } from "../../pkg/scripts/browsers.ts";
import {
  click,
  drop,
  eventually,
  find,
  launch,
  PAGE_URL,
  texts,
  visit,
  type VisitOptions,
} from "./browser.ts";

export const VIEWS = ["Ranking", "Code", "Graph", "Matrix", "Map", "Tests", "Compare", "Files"];

/** The page, ranking by a formula whose scores can be checked by hand. */
export const OCHIAI_URL = `${PAGE_URL}#technique=ochiai`;

// Like a CSS selector, except that each space may cross any number of shadow roots.
Puppeteer.registerCustomQueryHandler("deep", {
  queryAll(root, selector) {
    let found = [root as ParentNode];
    for (const part of selector.split(" ")) {
      const scopes = found.flatMap((scope) => [scope, (scope as Element).shadowRoot ?? []].flat());
      found = [];
      for (const scope of scopes) {
        found.push(...scope.querySelectorAll(part));
        for (const { shadowRoot } of scope.querySelectorAll("*")) if (shadowRoot) scopes.push(shadowRoot);
      }
    }
    return new Set(found);
  },
});

export class Viewer {
  /** `host` selects the element, where a page has several. */
  constructor(
    readonly page: Page,
    private readonly host = "faultlens-viewer",
  ) {}

  deep(selector: string): string {
    return `deep/${this.host} ${selector}`;
  }

  async idle(): Promise<void> {
    await find(this.page, this.deep('.app[aria-busy="false"]'));
  }

  async drop(...paths: string[]): Promise<void> {
    await drop(this.page, paths);
  }

  async click(selector: string, text?: string | RegExp): Promise<void> {
    await click(this.page, this.deep(selector), text);
    await this.idle();
  }

  async tap(selector: string, text?: string | RegExp): Promise<void> {
    await (await find(this.page, this.deep(selector), text)).tap();
    await this.idle();
  }

  async press(...keys: KeyInput[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.idle();
    }
  }

  /** Chooses files in the dialog that a button opens. */
  async choose(button: string, ...paths: string[]): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForFileChooser(), this.click("button", button)]);
    await chooser.accept(paths);
  }

  texts(selector: string): Promise<string[]> {
    return texts(this.page, this.deep(selector));
  }

  /** Waits until some match of `selector` shows `text`. */
  async shows(selector: string, text?: string | RegExp): Promise<void> {
    await find(this.page, this.deep(selector), text);
  }

  /** Waits until the first matches of `selector` are exactly these, or until there is none if none is given. */
  async lists(selector: string, expected: string[]): Promise<void> {
    await eventually(async () =>
      assert.deepEqual((await this.texts(selector)).slice(0, expected.length || undefined), expected),
    );
  }

  ranks(...names: string[]): Promise<void> {
    return this.lists("fl-ranking .rows .mono", names);
  }

  explains(name: string): Promise<void> {
    return this.lists("fl-why h2 .mono", [name]);
  }
}

export type Open = (test: TestContext, url?: string, options?: VisitOptions) => Promise<Viewer>;

/** One browser for a test file. A test that opens a page fails if that logs an error or asks the network for anything. */
export function useBrowser(name?: BrowserName): Open {
  let browser: Browser | undefined;
  before(async () => void (browser = await launch(name)));
  after(() => browser?.close());
  return async (test, url = OCHIAI_URL, options = {}) => {
    const { page, errors, requests } = await visit(browser!, url, options);
    const { origin } = new URL(url);
    test.after(async () => {
      await page.close();
      assert.deepEqual(
        { errors, requests: requests.filter((request) => !request.startsWith(origin)) },
        { errors: [], requests: [] },
      );
    });
    const viewer = new Viewer(page);
    await viewer.idle();
    return viewer;
  };
}
