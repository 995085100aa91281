/** The answer, and what Code, Trace and Graph add to it. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import type { Answer } from "../../pkg/generated/engine.js";
import { inBothBrowsers } from "../support/both-browsers.ts";
import { eventually, find } from "../support/browser.ts";
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import { faultlens, root, scratchFolder } from "../support/cli.ts";
import type { Viewer } from "../support/viewer.ts";
import { isAccessible } from "./axe.ts";
import { drop } from "./giving.ts";
import { REPAIR, STORY } from "./story.ts";

const RUN = JSON.stringify(STORY);

function commandLineAnswer(): Answer {
  return JSON.parse(
    faultlens(["why", "run.json", "--format=json"], { cwd: scratchFolder({ "run.json": RUN }) }).stdout,
  );
}

/** Presses a button by the keyboard alone. */
async function enter(viewer: Viewer, selector: string, text?: string | RegExp): Promise<void> {
  await (await find(viewer.page, viewer.deep(selector), text)).focus();
  await viewer.press("Enter");
}

async function suspects(viewer: Viewer): Promise<[place: string, percent: number][]> {
  const rows = await viewer.texts("fl-suspect .others button");
  return rows.map((row) => [row.split(" ")[1]!, Number(/[\d.]+/.exec(row))]);
}

test("the example has a change, a repair and values", () => {
  const { stdout } = faultlens(["why", "example.json.gz", "--format=json"], {
    cwd: join(root, "pkg/generated"),
  });
  const { change, diagnoses }: Answer = JSON.parse(stdout);
  const { repair, reasons } = diagnoses[0]!.suspects[0]!;
  assert.equal(change?.files, 4);
  assert.match(repair!.diff, /^\+.*sort\(\(a, b\) => a - b\)/m);
  assert.match(reasons.at(-1)!.text, /called ascending\(\[950/);
});

inBothBrowsers((show) => {
  test("the first screen has the failure, the line, the reason, the edit and the ranking", async () => {
    const viewer = await show(RUN, { theme: "light" });
    for (const [selector, text] of [
      ["fl-failures .name", "cart takes 10% off from ten items"],
      ["fl-failures .error", /expected 105 to equal 95\s*Expected\s*95\s*Actual\s*105/],
      ["fl-suspect h3", "src/discount.js:3 in bulkRate"],
      ["fl-suspect .suspected mark", ">"],
      ["fl-suspect .reasons li", "With >= here"],
      ["fl-suspect ins", "if (quantity >= 10) return 0.1;"],
      ["fl-answer h2", /Cause 2 of 2.*mail greets a guest.*src\/mail.js:2/],
      ["fl-ranking #row-2", ""],
    ] as const) {
      const element = await find(viewer.page, viewer.deep(selector), text);
      assert.ok(await element.isIntersectingViewport({ threshold: 0.99 }), selector);
    }
    await viewer.lists("fl-ranking [role=columnheader]", [
      "Rank",
      "Probability",
      "Name",
      "Location",
      "Failing",
      "Passing",
    ]);
    await isAccessible(viewer);

    await viewer.page.evaluate("navigator.clipboard.writeText = async (text) => (window.copied = text); 0");
    await enter(viewer, "fl-suspect button", "Copy the diff");
    assert.equal(await viewer.page.evaluate("copied"), REPAIR);

    await viewer.shows("fl-suspect .reasons code", "bulkRate(10)");
    await enter(viewer, "fl-suspect button", "Show in the trace");
    await viewer.shows("fl-trace [aria-selected=true]", "bulkRate(1) → 0");
  });

  test("each card has the suspects and probabilities of `faultlens why`", async () => {
    const viewer = await show(RUN);
    const [first, second] = commandLineAnswer().diagnoses;
    for (const { suspects: expected } of [first!, second!]) {
      for (const { file, line, probability } of expected) {
        if (expected.length > 1) await enter(viewer, "fl-suspect .others button", `${file}:${line} `);
        await viewer.lists("fl-suspect .place", [`${file}:${line}`]);
        const [shown] = await viewer.texts("fl-suspect .confidence b");
        assert.ok(
          Math.abs(Number(/[\d.]+/.exec(shown!)) / 100 - probability) <= 0.01,
          `${shown} for ${probability}`,
        );
      }
      await enter(viewer, "fl-answer h2 button", "Cause 2");
    }
  });

  test('"Not the bug" moves the probability to the other suspects, until it is undone', async () => {
    const viewer = await show(JSON.stringify({ ...STORY, experiments: undefined }));
    const before = await suspects(viewer);
    await enter(viewer, "fl-suspect button", "Not the bug");
    const after = new Map(await suspects(viewer));
    assert.ok(!after.has(before[0]![0]));
    assert.ok(after.get(before[1]![0])! > before[1]![1]);
    await viewer.press("u");
    assert.deepEqual(await suspects(viewer), before);
  });

  test("a BugsJS zip has an answer without code, and an earlier run shows what is new", async () => {
    const viewer = await show(RUN, { theme: "dark", width: 390, height: 844 });
    // The guest was greeted wrongly then too, and the cart's tests passed without a bulk rate.
    const tests = STORY.tests.map((one, id) =>
      id < 2
        ? {
            ...one,
            outcome: "passed",
            error: undefined,
            counts: [
              [1, 1],
              [2, 1],
            ],
            stacks: [],
          }
        : one,
    );
    await drop(viewer, ["earlier.json", JSON.stringify({ ...STORY, tests, experiments: undefined })]);
    await isAccessible(viewer);
    await viewer.click(".question button", "Use as the earlier run");
    await viewer.shows("fl-answer .news", /2 new failures \(1 failed before\)\. Newly reached: bulkRate$/);
    await isAccessible(viewer);

    await drop(viewer, ["Diary-1.zip", bugsJsArchive()]);
    await viewer.click(".question button", "Replace run");
    await viewer.shows("fl-suspect h3", "parseDate");
    await viewer.shows("fl-suspect .reasons li", /failing test/);
    await viewer.lists("fl-suspect .code", []);
  });

  test("Code shows a test's values beside the lines, and steps back and forward", async () => {
    const story = JSON.parse(RUN);
    const statement = STORY.statements.findIndex(
      ({ file, line }) => file === "src/discount.js" && line === 3,
    );
    const step = (nth: number, quantity: string) => ({
      statement,
      nth,
      of: 3,
      read: [["quantity", quantity]],
      gave: "false",
    });
    story.experiments.values[0].steps = [step(1, "1"), step(3, "10")];
    const viewer = await show(JSON.stringify(story));
    await enter(viewer, "fl-suspect .place");
    await viewer.shows("fl-code .stepper [role=status]", "Step 2 of 2, 1 more not kept");
    await viewer.lists("fl-code code.values", ["quantity = 10 → false (3 of 3)"]);
    await enter(viewer, "fl-code .stepper button");
    await viewer.lists("fl-code code.values", ["quantity = 1 → false (1 of 3)"]);
    await viewer.click("fl-code code.values");
    await viewer.press("]");
    await viewer.shows("fl-code .stepper [role=status]", "Step 2 of 2");
    await isAccessible(viewer);
  });

  test("Code shows the change, what was tried, the values and the arms, and links to an editor", async () => {
    const viewer = await show(RUN, { theme: "dark" });
    await enter(viewer, "fl-suspect .place");
    await viewer.shows("fl-code .changed", /quantity > 10.*changed\s*3 edits tried, 1 mended the tests/);
    await viewer.lists("fl-line-details .tried li", [
      "With >= here, both failing tests pass, and so do 2 others.",
      "With this always true, both failing tests pass, but 1 passing test breaks.",
      "Without this statement, the tests still fail.",
    ]);
    await viewer.shows("fl-line-details del", "quantity >= 10");
    await viewer.lists("fl-line-details .values li", [
      "bulkRate(1) → 0",
      "bulkRate(10) → 0",
      "bulkRate(11) → 0.1",
    ]);
    await isAccessible(viewer);

    await enter(viewer, "fl-code fl-editor-link button", "Open in editor");
    await viewer.page.keyboard.type("/my shop");
    const link = await find(viewer.page, viewer.deep("fl-code a"), "Open in VS Code");
    assert.equal(
      await link.evaluate((one) => one.getAttribute("href")),
      "vscode://file/my%20shop/src/discount.js:3",
    );
    await viewer.press("Escape");

    await enter(viewer, "fl-line-details .values button", "bulkRate(10)");
    await viewer.shows("fl-trace [aria-selected=true]", "bulkRate(10) → 0");
    await viewer.click("[role=tab]", "Code");
    await viewer.press("c");
    await viewer.lists("fl-code mark", ["user.name.trim()"]);
  });

  test("Trace opens where the tests first part, and is walked by keyboard", async () => {
    const viewer = await show(RUN, { view: "trace", theme: "light" });
    const at = (text: string | RegExp): Promise<void> => viewer.shows("fl-trace [aria-selected=true]", text);
    await viewer.lists("fl-trace [role=columnheader]", [
      "cart takes 10% off from ten items",
      "cart takes 10% off eleven items",
    ]);
    await at(/quantity: 10 }\) → 100.*they first part here.*No such call/);
    await viewer.shows("fl-trace .error", /Expected\s*95\s*Actual\s*105/);
    await isAccessible(viewer);
    await viewer.press("ArrowUp");
    await at(/bulkRate\(1\) → 0.*suspect.*bulkRate\(11\) → 0.1/);
    await viewer.press("ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft");
    await eventually(async () => assert.equal((await viewer.texts("fl-trace .rows [role=row]")).length, 1));
    await viewer.press("n", "ArrowRight");
    await at("bulkRate(10) → 0");
    await viewer.press("x", "Enter");
    await viewer.shows("fl-code [aria-selected=true]", "function bulkRate");

    await viewer.press("3", "/");
    await viewer.shows("fl-trace .search:focus");
    await viewer.page.keyboard.type("cost: 5");
    await at("price({ cost: 5");
    await viewer.shows("fl-trace [role=status]", "Match 1 of 1");
    await viewer.press("Escape");
    await (await find(viewer.page, viewer.deep("fl-trace select"))).select("2");
    await at("greeting({ id: 7 }) threw TypeError");
  });

  test("Graph draws the calls that lead to a suspect, and marks changed functions", async () => {
    const viewer = await show(RUN, { view: "graph" });
    const onPath = async (): Promise<number> => (await viewer.texts("fl-graph .on-path")).length;
    await enter(viewer, "fl-graph .suspect", /^bulkRate.*changed/);
    assert.equal(await onPath(), 2);
    await viewer.lists("fl-graph .route code", ["total", "price", "bulkRate"]);
    await isAccessible(viewer);
    await enter(viewer, "fl-graph .suspect", /^total/);
    assert.equal(await onPath(), 0);
    assert.deepEqual(await viewer.texts("fl-graph .changed"), ["changed"]);
  });
});
