/** One cause is current, and the card, the views, the keys and the address are all about it. */
import assert from "node:assert/strict";
import { it } from "node:test";
import { inBothBrowsers } from "../support/both-browsers.ts";
import { eventually, find } from "../support/browser.ts";
import type { Viewer } from "../support/viewer.ts";
import { drop } from "./giving.ts";
import { junit } from "./pieces.ts";
import { STORY } from "./story.ts";

/** An edit in `greeting` mends the second cause, and was tried against the tests of both. */
const MENDS_MAIL = {
  kind: "operator",
  text: "With ?. here",
  places: [{ file: "src/mail.js", line: 2, column: 41, endLine: 2, endColumn: 42 }],
  tests: [0, 1, 2],
  passing: [2],
  checked: 1,
  broken: 0,
  unchecked: 0,
  patch: "--- a/src/mail.js\n+++ b/src/mail.js\n@@ -2 +2 @@\n-a\n+b\n",
};
const RUN = JSON.stringify({
  ...STORY,
  experiments: { ...STORY.experiments, trials: [...STORY.experiments.trials, MENDS_MAIL] },
});

const hasAddress = (viewer: Viewer, pattern: RegExp): Promise<void> =>
  eventually(async () => assert.match(await viewer.page.evaluate(() => location.hash), pattern));

inBothBrowsers((show) => {
  it("opening a card turns Ranking, Code, Trace, Why and the address to its cause", async () => {
    const viewer = await show(RUN);
    await viewer.ranks("bulkRate");
    await viewer.click("fl-answer h2 button", "Cause 2");
    await viewer.ranks("greeting");
    await viewer.explains("greeting");
    await hasAddress(viewer, /cause=2/);
    const [onCard] = await viewer.texts("fl-suspect .confidence b");
    await viewer.click("fl-suspect .place");
    await viewer.shows("fl-code [aria-selected=true]", "1 edit tried, 1 mended the tests");
    await viewer.lists("fl-code [aria-selected=true] .score", [onCard!]);
    await viewer.click("[role=tab]", "Trace");
    await viewer.shows("fl-trace [role=columnheader]", "mail greets a guest");
    await viewer.click("[role=tab]", "Ranking");
    await viewer.shows("fl-answer .open h2", "Cause 2");
    await viewer.shows("button", /^Undo$/);

    await viewer.click("[role=tab]", "Trace");
    await (await find(viewer.page, viewer.deep("fl-trace select"))).select("0");
    await hasAddress(viewer, /cause=1/);
  });

  it("x rules out a suspect of the current cause, and a double click is one step", async () => {
    const viewer = await show(RUN);
    await viewer.press("c", "x");
    await viewer.shows("button", "Undo: Mark greeting as not the bug");
    await viewer.shows("fl-answer h2", /Cause 1 of 2.*src\/discount.js:3/);
    await viewer.press("u", "c");
    for (const panel of ["fl-why", "fl-suspect"]) {
      await (
        await find(viewer.page, viewer.deep(`${panel} button`), "Not the bug")
      ).click({ count: 2, delay: 150 });
      await viewer.shows("button", "1 ruled out");
      await viewer.click("button", "Undo: Mark");
      await viewer.shows("button:disabled", /^Undo$/);
    }
  });

  it("a cause keeps its number and its neighbours when one of its tests is set aside", async () => {
    const viewer = await show(RUN, { cause: "1", view: "tests" });
    await viewer.click("fl-tests [role=row]", "cart prices ten in bulk");
    await viewer.press("a");
    await viewer.click("button", "Failures: cause 1");
    await viewer.lists("#groups .item small", [
      "Best when the tests fail for one reason",
      "Cause 1 · 1 failing test",
      "Cause 2 · 1 failing test",
    ]);
    await viewer.click("#groups .item", "Cause 2");
    await viewer.explains("greeting");
  });

  it("a link names a cause, or a line that only a later cause suspects", async () => {
    const viewer = await show(RUN, { line: "src/mail.js:2" });
    await viewer.shows("fl-answer .open h2", "Cause 2");
    await show(RUN, { cause: "all" });
    await viewer.shows("button", "Failures: all failures (2 causes)");
    await viewer.lists("fl-answer .open", []);
    await show(RUN, { cause: "3" });
    await viewer.shows("[role=alert]", "There is no cause 3: this run has 2 causes.");
  });

  it("old failures are not called new, whatever is in focus or was put back", async () => {
    const viewer = await show(RUN, { view: "tests" });
    const before = junit(
      STORY.tests.map(({ name }, id) => ({ name, outcome: id === 2 ? "failed" : "passed" })),
    );
    await viewer.click("fl-tests [role=row]", "mail greets a guest");
    await viewer.press("f");
    for (const next of ["Reset", "Put back", undefined]) {
      await drop(viewer, ["before.xml", before]);
      await viewer.click(".question button", "Use as the earlier run");
      await viewer.shows(
        "[role=status]",
        /2 new failures: “cart takes 10% off from ten items”, “cart prices ten in bulk”\./,
      );
      if (next) await viewer.click("button", next);
    }
  });

  it("Why does not speak of other changed lines in a function that has one", async () => {
    const viewer = await show(JSON.stringify({ ...STORY, experiments: undefined }));
    await viewer.shows(
      "fl-why .working li",
      /Function changed.*Your change touches line 3 or its function\./,
    );
  });

  it("two statements on one line have different labels", async () => {
    const second = { ...STORY.statements[1], column: 21 };
    const viewer = await show(JSON.stringify({ ...STORY, statements: [...STORY.statements, second] }), {
      level: "statement",
    });
    const places = await viewer.texts("fl-ranking .rows .location");
    assert.deepEqual(
      places.filter((place) => place.startsWith("src/discount.js:3")),
      ["src/discount.js:3:3", "src/discount.js:3:22"],
    );
  });
});
