import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { smallStudy } from "../study/small-bugs.ts";
import { useBrowser, type Viewer, VIEWS } from "../support/viewer.ts";
import { saved, shopRun } from "./shop.ts";

const open = useBrowser();
const shop = saved(
  "shop.json",
  JSON.stringify({ ...JSON.parse(shopRun()), faults: [0], baseline: ["cart discounts a gift"] }),
);

async function problems(viewer: Viewer, where: string): Promise<string[]> {
  const { violations } = (await viewer.page.evaluate(
    `axe.run({ resultTypes: ["violations"] })`,
  )) as axe.AxeResults;
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const overflow = await viewer.page.$eval(viewer.deep(".app"), (app) => app.scrollWidth - innerWidth);
  return [
    ...serious.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${where}: ${id} at ${node.target}: ${node.failureSummary}`),
    ),
    ...(overflow > 0 ? [`${where}: ${overflow} pixels too wide`] : []),
  ];
}

for (const [scheme, width] of [
  ["light", 2560],
  ["dark", 480],
] as const) {
  test(`every view fits and has no serious violation: ${scheme}, ${width} pixels wide`, async (t) => {
    const viewer = await open(t, undefined, { scheme, width });
    await viewer.page.evaluate(axe.source);
    const found = await problems(viewer, "empty");
    await viewer.drop(shop);
    await viewer.shows("fl-why h2");
    for (const view of VIEWS) {
      await viewer.click("[role=tab]", view);
      if (view === "Code") await viewer.click("fl-code [role=row]", "return");
      if (view === "Graph") await viewer.press("]");
      found.push(...(await problems(viewer, view)));
    }
    for (const key of ["t", "s", "?"] as const) {
      await viewer.press(key);
      found.push(...(await problems(viewer, `after ${key}`)));
      await viewer.press("Escape");
    }
    await viewer.drop(smallStudy());
    await viewer.shows("faultlens-study h2", "2 bugs compared");
    found.push(...(await problems(viewer, "Study")));
    assert.deepEqual(found, []);
  });
}
