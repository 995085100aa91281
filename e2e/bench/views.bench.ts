/** With Eslint-79 open in Chromium: how long from a key or a click until the result is painted. Usage: [ROUNDS]. */
import type { KeyInput } from "puppeteer-core";
import { launch, visit } from "../support/browser.ts";
import { eslintZip } from "../support/data.ts";
import { Viewer, VIEWS } from "../support/viewer.ts";
import { median } from "./measure.ts";

const ROUNDS = Number(process.argv[2] ?? 5);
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
  for (let round = 0; round < ROUNDS; round++) {
    const { page } = await visit(browser);
    const viewer = new Viewer(page);
    await page.evaluate(STOPWATCH);
    const time = async (name: string, trigger: string, act: () => Promise<unknown>): Promise<void> => {
      await page.evaluate(`stopwatch("${trigger}")`);
      const before = await cpuMs();
      await act();
      const clock = (await page.evaluate("elapsed")) as number;
      samples.set(name, [...(samples.get(name) ?? []), { clock, cpu: (await cpuMs()) - before }]);
    };
    const timeKey = (name: string, key: KeyInput) => time(name, "keydown", () => page.keyboard.press(key));

    await time("drop to ranking", "drop", () => viewer.drop(eslintZip()));
    await viewer.click("button", "Put back");
    for (const [index, view] of [...VIEWS.entries()].reverse())
      await timeKey(`open ${view}`, `${index + 1}` as KeyInput);
    for (const technique of TECHNIQUES) {
      await viewer.press("t");
      await page.keyboard.type(technique);
      await timeKey(`re-rank by ${technique}`, "Enter");
    }
    await timeKey("select the next suspect", "j");
    await timeKey("re-rank without a function", "x");
    await timeKey("re-rank files", "l");
    await viewer.press("l", "6");
    await timeKey("re-rank without a failing test", "a");
    await viewer.press("End");
    await timeKey("re-rank without a passing test", "a");
    await viewer.press("3");
    await timeKey("step through ENFL", "]");
    await page.close();
  }
} finally {
  await browser.close();
}

const rows = [...samples].map(([name, costs]) => {
  const [clock, cpu] = [median(costs.map(({ clock }) => clock)), median(costs.map(({ cpu }) => cpu))];
  const ofBudget = name.startsWith("drop")
    ? {}
    : { "clock / 200 ms": Number((clock / BUDGET_MS).toFixed(2)) };
  return [name, { "clock ms": Math.round(clock), "CPU ms": Math.round(cpu), ...ofBudget }];
});
console.table(Object.fromEntries(rows));
