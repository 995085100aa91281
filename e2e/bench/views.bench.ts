/** With a large run open in Chromium: how long from a key or a click until the result is painted. Usage: [ROUNDS [RUN]]. */
import { join } from "node:path";
import type { KeyInput } from "puppeteer-core";
import { find, launch, visit } from "../support/browser.ts";
import { scratchFolder } from "../support/cli.ts";
import { eslintZip } from "../support/data.ts";
import { Viewer } from "../support/viewer.ts";
import { median } from "./measure.ts";
import { wideRun } from "./wide-run.ts";

const ROUNDS = Number(process.argv[2] ?? 5);
const RUNS: Record<string, () => string> = {
  eslint: eslintZip,
  wide: () => join(scratchFolder({ "wide.json.gz": wideRun() }), "wide.json.gz"),
};
const inputs = Object.entries(RUNS)
  .filter(([name]) => name === (process.argv[3] ?? name))
  .map(([name, path]) => [name, path()] as const);
const BUDGET_MS = 200;
const TECHNIQUES = ["ochiai", "dstar", "ochiai:all", "nfl", "wenfl", "combined"];

/** Runs in the page. It stops at the first frame after which the viewer is still idle, so nothing more is due. */
const STOPWATCH = `window.stopwatch = (trigger) => {
  const app = document.querySelector("faultlens-viewer").shadowRoot.querySelector("fl-app").shadowRoot.querySelector(".app");
  const painted = () => new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
  window.elapsed = new Promise((resolve) => addEventListener(trigger, async ({ timeStamp }) => {
    for (let idle = false; ; ) {
      await new Promise((resume) => setTimeout(resume));
      idle = app.ariaBusy === "false";
      await painted();
      if (idle && app.ariaBusy === "false") return resolve(performance.now() - timeStamp);
    }
  }, { capture: true, once: true }));
}`;

const samples = new Map<string, { clock: number; cpu: number }[]>();
const browser = await launch();
try {
  const devtools = await browser.target().createCDPSession();
  /** Of the page and its workers. Unlike the clock, it hardly depends on what else the machine is doing. */
  const cpuMs = async (): Promise<number> => {
    const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
    return processInfo.reduce(
      (sum, { type, cpuTime }) => sum + (type === "renderer" ? cpuTime * 1000 : 0),
      0,
    );
  };
  for (const [run, path] of inputs.flatMap((input) => Array.from({ length: ROUNDS }, () => input))) {
    const { page } = await visit(browser);
    const viewer = new Viewer(page);
    await page.evaluate(STOPWATCH);
    const time = async (step: string, trigger: string, act: () => Promise<unknown>): Promise<void> => {
      const name = `${run}: ${step}`;
      await page.evaluate(`stopwatch("${trigger}")`);
      const before = await cpuMs();
      await act();
      const clock = (await page.evaluate("elapsed")) as number;
      samples.set(name, [...(samples.get(name) ?? []), { clock, cpu: (await cpuMs()) - before }]);
    };
    const timeKey = (name: string, key: KeyInput) => time(name, "keydown", () => page.keyboard.press(key));

    await time("drop to answer", "drop", () => viewer.drop(path));
    if (run === "eslint") await viewer.click("button", "Put back");
    const views = await viewer.texts("[role=tab]");
    const keyOf = (view: string): KeyInput => `${views.indexOf(view) + 1}` as KeyInput;
    for (const view of views.toReversed()) await timeKey(`open ${view}`, keyOf(view));
    for (const technique of TECHNIQUES) {
      await viewer.press("t");
      await page.keyboard.type(technique);
      await timeKey(`re-rank by ${technique}`, "Enter");
    }
    await timeKey("select the next suspect", "j");
    await timeKey("re-rank without a function", "x");
    for (const level of ["Statements", "Files"]) {
      const button = await find(page, viewer.deep("fl-rank-bar button"), level);
      if (await button.evaluate((one) => one.matches(":enabled")))
        await time(`re-rank ${level.toLowerCase()}`, "click", () => button.click());
    }
    await viewer.click("fl-rank-bar button", "Functions");
    await viewer.press(keyOf("Tests"));
    await timeKey("re-rank without a failing test", "a");
    await viewer.press("End");
    await timeKey("re-rank without a passing test", "a");
    await viewer.press(keyOf("Graph"));
    await timeKey("step through ENFL", "]");
    await page.close();
  }
} finally {
  await browser.close();
}

const rows = [...samples].map(([name, costs]) => {
  const [clock, cpu] = [median(costs.map(({ clock }) => clock)), median(costs.map(({ cpu }) => cpu))];
  const ofBudget = name.includes("drop") ? {} : { "clock / 200 ms": Number((clock / BUDGET_MS).toFixed(2)) };
  return [name, { "clock ms": Math.round(clock), "CPU ms": Math.round(cpu), ...ofBudget }];
});
console.table(Object.fromEntries(rows));
