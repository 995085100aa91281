/** What the element shows is what its attributes say, and an error lasts only as long as its reason. */
import assert from "node:assert/strict";
import { it } from "node:test";
import { inBothBrowsers } from "../support/both-browsers.ts";
import { eventually } from "../support/browser.ts";
import type { Viewer } from "../support/viewer.ts";
import { runWith } from "./pieces.ts";
import { shopRun } from "./shop.ts";

const WITHOUT_STATEMENTS = JSON.stringify({
  ...JSON.parse(runWith((test) => ({ ...test, statementCounts: undefined }))),
  statements: undefined,
});

async function set(viewer: Viewer, properties: object, run?: string): Promise<void> {
  await viewer.page.$eval(
    "faultlens-viewer",
    (element, properties, run) =>
      Object.assign(element, properties, run && { files: [new File([run], "next.json")] }).updateComplete,
    properties,
    run,
  );
  await viewer.idle();
}

const says = (viewer: Viewer, name: string, value: string | null): Promise<void> =>
  eventually(async () =>
    assert.equal(
      await viewer.page.$eval("faultlens-viewer", (element, name) => element.getAttribute(name), name),
      value,
    ),
  );

inBothBrowsers((show) => {
  it("the level and the line hold when the run is replaced, and say so when a run cannot give them", async () => {
    const viewer = await show(WITHOUT_STATEMENTS);
    await set(viewer, { level: "statement" });
    await says(viewer, "level", "function");
    await set(viewer, { level: "statement", line: "src/money.js:6" }, shopRun());
    await set(viewer, {}, shopRun());
    await viewer.shows("fl-ranking [role=status]", "statements");
    await viewer.shows("fl-why .place", "src/money.js:6");
    await says(viewer, "line", "src/money.js:6");
    await set(viewer, {}, shopRun({ suffix: "x" }));
    await says(viewer, "line", null);
  });

  it("a line is read as terminals and editors write it", async () => {
    const viewer = await show(shopRun(), { view: "code" });
    for (const [line, code] of [
      ["src/money.js:6:3", "Math.round"],
      ["./src/cart.js:7", "return bulk"],
      ["C:\\shop\\src\\mail\\send.js:6", '"To: "'],
      ["money.js:2", '"$"'],
    ]) {
      await set(viewer, { line });
      await viewer.shows("fl-code [aria-selected=true]", code);
    }
    await says(viewer, "line", "src/money.js:2");
  });

  it("a bad value is reported until it is corrected", async () => {
    const viewer = await show(shopRun());
    for (const [name, bad, message, good] of [
      ["line", "src/cart.js:99", "src/cart.js has no line 99: it has 10 lines.", "src/cart.js:2"],
      ["line", "src/pram.js:1", "This run has no file src/pram.js.", "src/cart.js:6"],
      ["view", "grid", '"grid" is not a view', "ranking"],
      ["level", "line", '"line" is not a level', null],
      ["cause", "7", "There is no cause 7", "2"],
    ]) {
      await set(viewer, { [name!]: bad });
      await viewer.shows("[role=alert]", message!);
      await set(viewer, { [name!]: good });
      await viewer.lists("[role=alert]", []);
    }
  });

  it("on a narrow screen the ranking can be reached, whatever display the host sets", async () => {
    const viewer = await show(shopRun(), { width: 390, height: 700 });
    for (const display of ["block", "inline-block", "flex", ""]) {
      const isInside = await viewer.page.$eval(
        viewer.deep("fl-ranking #row-0"),
        (row, display) => {
          const host = document.querySelector("faultlens-viewer")!;
          host.style.cssText =
            display && `display: ${display}; width: 380px; height: 500px; overflow: hidden`;
          const app = host.shadowRoot!.querySelector("fl-app")!.getBoundingClientRect();
          row.scrollIntoView();
          return app.height === host.clientHeight && row.getBoundingClientRect().bottom <= app.bottom;
        },
        display,
      );
      assert.ok(isInside, display);
    }
  });
});
