/** The page's rules for drops, with its own code and engine but no browser, so that many orders can be tried. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { useEngine } from "../../pkg/src/api/engine.ts";
import { asFailure } from "../../web/src/engine/failure.ts";
import { OpenRun } from "../../web/src/engine/open-run.ts";
import { type Entries, inputsOf } from "../../web/src/files/entries.ts";
import { moveForDrop } from "../../web/src/state/loading/drop.ts";
import type { Read } from "../../web/src/state/loading/reading.ts";
import { Session } from "../../web/src/state/session.ts";
import { EMPTY, type Step } from "../../web/src/state/step.ts";
import { DIST } from "../support/browser.ts";
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import { faultlens, scratchFolder } from "../support/cli.ts";
import { bugZip, dataPath, needsData } from "../support/data.ts";
import type { Given } from "./giving.ts";
import {
  anyDrops,
  CART,
  CHANGE_DIFF,
  FIX_DIFF,
  junit,
  PER_TEST,
  RESULTS,
  runWith,
  SHARDS,
  WHOLE_SUITE,
} from "./pieces.ts";
import { shopRun, SOURCES } from "./shop.ts";

useEngine(new WebAssembly.Module(readFileSync(join(DIST, "engine.wasm"))));

const read: Read = async (entries) => {
  if (entries.length === 0) return {};
  try {
    const run = await OpenRun.load(inputsOf(entries));
    return { session: new Session(entries, run as never, run.contents(), () => {}) };
  } catch (error) {
    return { failure: asFailure(error) };
  }
};

function entriesOf(files: Given[]): Entries {
  return files.map(([name, content, modified]) => ({
    name,
    modified,
    files: [{ path: name, data: Buffer.from(content) }],
  }));
}

/** What the page holds after some drops, and what it said of the last. */
async function after(...drops: Given[][]) {
  let [step, says, offers]: [Step, string, string[]] = [EMPTY, "", []];
  for (const files of drops) {
    try {
      const move = await moveForDrop(step, entriesOf(files), read, "ranking");
      [step, says, offers] = [move.step, move.says ?? "", (move.offers ?? []).map(({ label }) => label)];
    } catch (error) {
      [says, offers] = [`Refused: ${asFailure(error).message}`, []];
    }
  }
  const { session } = await read(step.entries);
  return { session, says, offers, names: step.entries.map(({ name }) => name) };
}

/** A ranking's JSON without what only breaks ties or numbers things. */
function facts({ tests, ranking }): unknown {
  const rows = ranking.map(({ rank, score, name, file, line }) => [
    rank,
    Number(score).toFixed(9),
    name,
    file,
    line,
  ]);
  return { tests, rows: rows.map(String).sort() };
}

async function caseAfter(...drops: Given[][]) {
  const { session } = await after(...drops);
  assert.ok(session);
  const { faults, sources, hasChange } = session.contents.summary;
  const { elements } = await session.level("function");
  const ranking = facts(JSON.parse((await session.run.exportRanking("json", {})).text));
  return { name: session.name, ranking, sources, hasChange, faults: faults.map((id) => elements[id]?.name) };
}

const SHOP: Given = ["shop.json", shopRun()];
const BARE_SHOP: Given = ["shop.json", shopRun({ sources: false })];
const SENDS = PER_TEST.filter(([name]) => name.startsWith("mail"));

for (const [kind, files, faults] of [
  ["shards, a source and a fix", [...SHARDS, CART, FIX_DIFF], ["total"]],
  ["shards, a source and a change", [...SHARDS, CART, CHANGE_DIFF], []],
  ["per-test coverage and results", [...PER_TEST, RESULTS], []],
  [
    "per-test coverage, results, a source and a fix",
    [...PER_TEST.filter((file) => !SENDS.includes(file)), RESULTS, CART, FIX_DIFF],
    ["total"],
  ],
  ["per-test coverage beside a whole suite's", [...PER_TEST, RESULTS, WHOLE_SUITE], []],
] as [string, Given[], string[]][]) {
  test(`order and grouping make no difference to ${kind}, on the page or for rank`, async () => {
    const expected = await caseAfter(files);
    assert.deepEqual([expected.faults, expected.hasChange], [faults, files.includes(CHANGE_DIFF)]);
    await fc.assert(
      fc.asyncProperty(anyDrops(files), async (drops) =>
        assert.deepEqual(await caseAfter(...drops), expected),
      ),
      { seed: 15, numRuns: Number(process.env.FAULTLENS_ROUNDS ?? 25), endOnFailure: true },
    );

    const argumentsFor = (drops: Given[][]): string[] =>
      drops.flat().flatMap(([name, content]) => {
        // The page sees only a dropped file's name, but on disk a source lies in its project.
        const place = content === CART[1] ? `src/${name}` : name;
        const path = join(scratchFolder({ [place]: content }), place);
        return content === CHANGE_DIFF[1] ? ["--change", path] : [path];
      });
    for (const drops of fc.sample(anyDrops(files), { seed: 15, numRuns: 2 })) {
      const { stdout, stderr } = faultlens(["rank", ...argumentsFor(drops), "--format", "json"]);
      assert.deepEqual(stdout ? facts(JSON.parse(stdout)) : stderr, expected.ranking);
    }
  });
}

test("a source and a diff outlast coverage that does not list their file", async () => {
  const others = PER_TEST.filter((file) => !SENDS.includes(file));
  const { faults, sources } = await caseAfter([CART, FIX_DIFF], SENDS, [RESULTS], others);
  assert.deepEqual([faults, sources], [["total"], ["src/cart.js"]]);
});

const XLSX = Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.alloc(600)]);

for (const [what, file, reason] of [
  ["a whole suite's coverage", WHOLE_SUITE, /whole suite/],
  ["empty results", ["results.xml", junit([])], /no tests?/],
  ["an empty file", ["results.json", ""], /empty/],
  [
    "another suite's results",
    ["results.xml", junit([{ name: "flies", outcome: "failed" }])],
    /another suite/,
  ],
  ["another project's source", ["cart.js", "export const wheels = 4;\n"], /another project/],
  ["another revision's diff", ["fix.diff", `${FIX_DIFF[1]}`.replaceAll("src/cart", "lib/pram")], /a diff of/],
  ["a workbook", ["results.xls", XLSX], /save its sheet as CSV/],
] as [string, Given, RegExp][]) {
  test(`${what}, dropped on a run, is refused and leaves no trace`, async () => {
    for (const run of [[BARE_SHOP], [...PER_TEST, RESULTS]]) {
      const { says, names } = await after(run, [file]);
      assert.match(says, /^Refused: /);
      assert.match(says, reason);
      assert.equal(names.length, run.length);
    }
  });
}

test("a whole suite's coverage holds up no other file, whatever its name", async () => {
  const nightly: Given = ["nightly.json", WHOLE_SUITE[1]];
  for (const [drops, kept] of [
    [[[nightly], [RESULTS]], "results.xml"],
    [[[nightly], [SHOP]], "shop.json"],
    [[[WHOLE_SUITE, CART]], "cart.js"],
  ] as [Given[][], string][]) {
    const { says, names } = await after(...drops);
    assert.match(says, /^Left out \w+\.json as coverage of a whole suite/);
    assert.deepEqual(names, [kept]);
  }
});

test("two whole suites' coverage makes no ranking, with or without results", async () => {
  const both = ["monday.json", "tuesday.json"].map((name): Given => [name, WHOLE_SUITE[1]]);
  for (const drops of [[[...both, RESULTS]], [[RESULTS], both]]) {
    const { session, says } = await after(...drops);
    assert.equal(session, undefined);
    assert.match(says, /whole suite/);
  }
});

test("Express-7's fix is refused for Express-1, and its own is taken", needsData, async () => {
  const catalog = JSON.parse(readFileSync(dataPath("bugsjs/bugsjs-bugs.json"), "utf8"));
  const fixOf = (id: number): Given[] => [
    [`fix-${id}.diff`, catalog.find(({ project, bugId }) => project === "Express" && bugId === id).diff],
  ];
  const { says, names } = await after(
    [["Express-1.zip", readFileSync(bugZip("Express-1"))]],
    fixOf(7),
    fixOf(1),
  );
  assert.deepEqual(names, ["Express-1.zip", "fix-1.diff"]);
  assert.match(says, /Took fix-1\.diff for the fix/);
});

test("a source that is given again replaces its older text, each time", async () => {
  const edited = (note: string): Given => ["cart.js", `${SOURCES["src/cart.js"]}// ${note}\n`];
  const { session, says } = await after([BARE_SHOP], [CART], [edited("second")], [edited("third")]);
  assert.match(says, /^Added cart\.js to shop\. Used the later text/);
  assert.match((await session?.run.source("src/cart.js")) ?? "", /third/);
});

test("the page says what it took a diff for, whenever it can first tell", async () => {
  assert.match((await after([FIX_DIFF], [SHOP])).says, /^Took fix\.diff for the fix/);
  const { says, offers } = await after([BARE_SHOP], [CHANGE_DIFF], [CART]);
  assert.match(says, /Took change\.diff for the change/);
  assert.deepEqual(offers, ["Use it as the fix"]);
});

test("a run in which nothing fails is the earlier one, even in a newer file", async () => {
  const green = runWith((one) => ({ ...one, outcome: "passed", error: undefined }));
  const { says } = await after([["shop.json", shopRun(), 1000]], [["main.json", green, 2000]]);
  assert.equal(says, "Took main.json for an earlier run.");
});

test("another project's coverage replaces the open run, even before its results have come", async () => {
  const { names } = await after([["Diary-1.zip", bugsJsArchive()]], PER_TEST.slice(0, 2), [RESULTS]);
  assert.deepEqual(names, [PER_TEST[0]![0], PER_TEST[1]![0], "results.xml"]);
});
