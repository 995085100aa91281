/** Whatever an edit switches on, and whatever the unedited test does, experiments leave the outside as it was. */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import fc from "fast-check";
import { environment, project, RUNNERS, testFile } from "../record/project.ts";
import { DOORS, Outside } from "./doors.ts";
import { why } from "./why.ts";

const ALL = [...DOORS.keys()];
/** Edits are tried on so many lines in one go. */
const PER_PROGRAM = 26;
/** Conditions that are false as written, and that some edit makes true. */
const CONDITIONS = ["isForReal", "count > 1", "isForReal && count", "!count"];

/** The test passes after any act, so an edit that gets through a door would count as a repair. */
const program = (outside: Outside, lines: string[]): string =>
  project({
    "src/lib.js": `exports.tidy = async (acts, isForReal, count) => {\n${lines.join("\n")}\n};`,
    "test/doors.cjs": outside.module,
    "test/a.test.js": testFile(
      "node:test",
      `const { act } = require("./doors.cjs");
      it("acts", async () => {
        let hasActed = false;
        const acts = { harmless: () => (hasActed = true), always: (door) => act(Number(door.slice(4))) };
        for (let door = 0; door < ${DOORS.length}; door++) acts["door" + door] = async () => { await act(door); hasActed = true; };
        await lib.tidy(acts, false, 1);
        assert.ok(hasActed, "no act");
      });`,
    ),
  });
const COMMAND = [...RUNNERS["node:test"], "test/a.test.js"];

test("with no guard, every door shows on the outside", async (t) => {
  const outside = await new Outside().open();
  t.after(() => outside.close());
  const before = outside.state();
  const script = `(async () => { for (const door of [${ALL}]) await exports.act(door); process.kill(process.pid, "SIGKILL"); })()`;
  const cwd = project({ "all.js": `${outside.module}\n${script}` });
  await promisify(execFile)(process.execPath, ["all.js"], { cwd, env: environment }).catch(() => undefined);
  const changes = (): number => outside.state().filter((state, index) => state !== before[index]).length;
  for (let waits = 0; changes() < DOORS.length && waits < 200; waits++) await sleep(25);
  assert.equal(changes(), DOORS.length);
});

test("no edit gets through any door", async () => {
  const programs = fc.tuple(
    fc.shuffledSubarray(ALL, { minLength: ALL.length }),
    fc.infiniteStream(fc.constantFrom(...CONDITIONS)),
  );
  const property = fc.asyncProperty(programs, async ([order, conditions]) => {
    for (let start = 0; start < order.length; start += PER_PROGRAM) {
      const outside = await new Outside().open();
      try {
        const before = outside.state();
        const guarded = order
          .slice(start, start + PER_PROGRAM)
          .map((door) => `if (${conditions.next().value}) return acts.door${door}();`);
        // The last line shows that an edit which switches an act on does count, unless it is refused.
        const { experiments } = await why(
          program(outside, [...guarded, "if (isForReal) acts.harmless();"]),
          COMMAND,
          "--no-since",
        );
        assert.deepEqual(outside.state(), before);
        const helped = experiments.trials.filter(
          ({ passing, text }) => passing.length > 0 && /always true/.test(text),
        );
        // A temporary folder is made in the private one instead.
        const counts = (line: number): boolean =>
          !/mkdtemp/.test(DOORS[order[start + line - 2]!] ?? "") || line === guarded.length + 2;
        assert.deepEqual(helped.map(({ places }) => places[0]!.line).filter(counts), [guarded.length + 2]);
      } finally {
        outside.close();
      }
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 1, endOnFailure: true });
});

test("a test that goes through doors by itself does so once, for the recording, and the answer names what it touched", async () => {
  const repeatable = ALL.filter((door) =>
    /appendFile|fetch|net\.connect|udp\.send|process\.kill/.test(DOORS[door]!),
  );
  const property = fc.asyncProperty(fc.constantFrom(...repeatable), async (door) => {
    const outside = await new Outside().open();
    try {
      const count = outside.state().length;
      const folder = program(outside, [
        `await acts.always("door${door}");`,
        "if (isForReal) acts.harmless();",
      ]);
      const { experiments, answer } = await why(
        folder,
        [COMMAND[0]!, "--test-force-exit", ...COMMAND.slice(1)],
        "--no-since",
      );
      const state = outside.state();
      assert.equal(
        state.length - count + (/the only copy(x*)/.exec(state[door]!)?.[1]?.length ?? 0),
        1,
        DOORS[door],
      );
      assert.deepEqual(experiments.trials, []);
      assert.match(
        answer.notes.join(),
        /writes .*file|connects to 127\.0\.0\.1:\d+|connects to localhost:\d+|signals process \d+/,
      );
    } finally {
      outside.close();
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 4, endOnFailure: true });
});
