/** Measures the page from a drop to the first row of the ranking. Linux only, for its memory figure. */
import { readFileSync } from "node:fs";
import type { Page } from "puppeteer-core";
import { drop, find, launch, visit } from "../support/browser.ts";
import type { Cost } from "./measure.ts";

/** A person takes at least this long to find the file, and the page prepares its engine meanwhile. */
const BEFORE_DROP_MS = 1500;

export interface PageCost extends Cost {
  /** The longest that the page went without drawing a frame, in seconds. */
  longestStall: number;
}

export async function costOfDrop(path: string): Promise<PageCost> {
  const browser = await launch();
  try {
    const { page } = await visit(browser);
    await find(page, ">>> button", /example/i);
    await new Promise((resume) => setTimeout(resume, BEFORE_DROP_MS));
    const timing = timeNextLoad(page);
    await drop(page, [path]);
    const { clock, longestStall } = await timing;
    await find(page, '>>> [role="gridcell"]');

    const { processInfo } = await (
      await browser.target().createCDPSession()
    ).send("SystemInfo.getProcessInfo");
    const renderers = processInfo.filter(({ type }) => type === "renderer");
    const memory = Math.max(...renderers.map(({ id }) => peakMegabytes(id)));
    return { clock, longestStall, memory, cpu: Math.max(...renderers.map(({ cpuTime }) => cpuTime)) };
  } finally {
    await browser.close();
  }
}

function timeNextLoad(page: Page): Promise<{ clock: number; longestStall: number }> {
  return page.evaluate(async () => {
    let [dropped, loaded, longestStall] = [0, false, 0];
    addEventListener("drop", () => (dropped = performance.now()), { capture: true });
    addEventListener("faultlens-load", () => (loaded = true));
    for (let before = performance.now(); ; before = performance.now()) {
      await new Promise(requestAnimationFrame);
      longestStall = Math.max(longestStall, performance.now() - before);
      if (loaded) return { clock: (performance.now() - dropped) / 1000, longestStall: longestStall / 1000 };
    }
  });
}

function peakMegabytes(pid: number): number {
  return (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) * 1024) / 1e6;
}
