/** Whatever the user has done, each view shows what it would after a fresh load of the same files and choices. */
import assert from "node:assert/strict";
import { it } from "node:test";
import fc from "fast-check";
import { inBothBrowsers } from "../support/both-browsers.ts";
import type { Viewer } from "../support/viewer.ts";
import { drop, type Given } from "./giving.ts";
import { junit } from "./pieces.ts";
import { REPAIR, STORY, storyWithLinesAbove } from "./story.ts";

const withTests = (tests: object[]): string => JSON.stringify({ ...STORY, tests, experiments: undefined });

const FILES: Given[] = [
  ["fix.diff", REPAIR],
  ["shard.json", withTests(STORY.tests.slice(1, 4).map((one) => ({ ...one, name: `${one.name} again` })))],
  [
    "before.xml",
    junit(STORY.tests.map(({ name }, id) => ({ name, outcome: id === 2 ? "failed" : "passed" }))),
  ],
  ["corrected.csv", "test,outcome\ncart has no discount for one,failed\n"],
  ["later.json", withTests(STORY.tests.slice(1))],
  ["broken.json", "{}"],
];
const ROUNDS = [
  storyWithLinesAbove(2),
  storyWithLinesAbove(0),
  JSON.parse(withTests(STORY.tests.slice(1).toReversed())),
];

type Step =
  | { kind: "drop"; file: number; answer: number }
  | { kind: "round"; run: number }
  | { kind: "keys"; keys: string[] };

const anyStep: fc.Arbitrary<Step> = fc.oneof(
  fc.record({ kind: fc.constant("drop"), file: fc.nat(FILES.length - 1), answer: fc.nat(3) }),
  fc.record({ kind: fc.constant("round"), run: fc.nat(ROUNDS.length - 1) }),
  {
    weight: 3,
    // In Ranking: rule out, go on to another cause or level. In Tests: set aside, flip or focus. Undo and redo.
    arbitrary: fc
      .constantFrom(
        "1 x",
        "1 j x",
        "1 l x",
        "1 c",
        "1 c x",
        "T a",
        "T ArrowDown p",
        "T f",
        "1 u",
        "1 u u",
        "1 U",
      )
      .map((keys) => ({ kind: "keys", keys: keys.split(" ") }) as const),
  },
) as fc.Arbitrary<Step>;

/** Runs in the page. It gives the text of every view, in the viewer and in a new one that is given its state. */
const BOTH = `(async () => {
  const used = document.querySelector("faultlens-viewer");
  const fresh = document.body.appendChild(document.createElement("faultlens-viewer"));
  fresh.style = "position: fixed; inset: 0; height: 100%";
  const textOf = (node) => node.nodeType === Node.TEXT_NODE ? [node.data.trim()].filter(Boolean)
    : [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes].flatMap(textOf);
  const settled = async ({ store }) => {
    for (let calm = 0; calm < 2; calm = store.busy ? 0 : calm + 1) await new Promise(requestAnimationFrame);
  };
  const { options, cause, picked, place } = used.store.state;
  const { entries, choices } = used.store.current;
  await fresh.store.loader.make(() => ({ label: "", step: { entries, choices }, wish: { options } }));
  fresh.store.showCause(cause);
  await settled(fresh);
  const views = async (viewer) => {
    const app = viewer.shadowRoot.querySelector("fl-app").shadowRoot;
    const texts = {};
    for (const tab of app.querySelector("fl-header").shadowRoot.querySelectorAll("[role=tab]")) {
      viewer.store.set({ picked, place, test: 0, notice: undefined });
      tab.click();
      await settled(viewer);
      // A row of Tests stays where it was when its role changes.
      texts[tab.textContent.trim()] = textOf(app.querySelector(".page")).sort().join(" | ");
    }
    return texts;
  };
  const both = await Promise.all([used, fresh].map(views));
  fresh.remove();
  return both;
})()`;

function follow(viewer: Viewer, run: object): Promise<void> {
  return viewer.page.$eval(
    "faultlens-viewer",
    (element, text) => element.store.loader.follow([{ path: "watched.json", data: new Blob([text]) }]),
    JSON.stringify(run),
  );
}

async function take(viewer: Viewer, step: Step): Promise<void> {
  if (step.kind === "round") await follow(viewer, ROUNDS[step.run]);
  else if (step.kind === "drop") {
    await drop(viewer, FILES[step.file]!);
    const answers = await viewer.texts(".question button");
    if (answers.length > 0) await viewer.click(".question button", answers[step.answer % answers.length]);
  } else {
    const tests = `${(await viewer.texts("[role=tab]")).indexOf("Tests") + 1}`;
    await viewer.page.focus(viewer.deep(".app"));
    await viewer.press(...(step.keys.map((key) => (key === "T" ? tests : key)) as never[]));
  }
  await viewer.idle();
}

inBothBrowsers((show) => {
  it("after any drops, choices, undos and rounds, every view agrees with a fresh load", async () => {
    const viewer = await show(JSON.stringify(STORY));
    await follow(viewer, STORY);
    const numRuns = Number(process.env.FAULTLENS_ROUNDS ?? 16);
    const steps = fc.sample(anyStep, { seed: Number(process.env.FAULTLENS_SEED ?? 29), numRuns });
    for (const [index, step] of steps.entries()) {
      await take(viewer, step);
      const [used, fresh] = (await viewer.page.evaluate(BOTH)) as Record<string, string>[];
      assert.ok(Object.keys(fresh!).length >= 8);
      for (const view in fresh)
        assert.deepEqual(
          used![view]?.split(" | "),
          fresh[view]!.split(" | "),
          `${view} after ${JSON.stringify(steps.slice(0, index + 1))}`,
        );
    }
  });
});
