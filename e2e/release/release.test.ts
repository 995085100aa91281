// A program written against the release keeps working. capture.ts wrote released.json from that release.
import assert from "node:assert/strict";
import { test } from "node:test";
import { root } from "../support/cli.ts";
import { needsData } from "../support/data.ts";
import { names } from "./names.ts";
import { errorCodes, exitStatuses } from "./refusals.ts";
import released from "./released.json" with { type: "json" };
import { shapes } from "./shapes.ts";
import { OWN_INPUTS, realInputs, subjectAt } from "./subject.ts";
import { flagEffects, rankings } from "./values.ts";

const today = await subjectAt(root);
const techniques = released.names.techniques.split(", ");

test("no export, technique, command, flag or choice is lost", async () => {
  const found = await names(today);
  const lost = Object.entries(released.names).flatMap(([kind, list]) =>
    list.split(", ").flatMap((name) => (found[kind]!.includes(name) ? [] : `${kind}: ${name}`)),
  );
  assert.deepEqual(lost, []);
});

test("no field is lost or has a new type", async () => {
  const found = await shapes(today);
  // A field that was only ever seen empty may have any type.
  const broken = Object.entries(released.shapes).flatMap(([path, types]) =>
    found[path]?.split(" ").every((type) => types === "null" || types.includes(type))
      ? []
      : `${path} was ${types}, and is ${found[path] ?? "missing"}`,
  );
  assert.deepEqual(broken, []);
});

test("refusals keep their codes", async () => assert.deepEqual(await errorCodes(today), released.errorCodes));

test("commands keep their exit statuses", () => assert.deepEqual(exitStatuses(today), released.exitStatuses));

test("flags keep their effects", () => assert.deepEqual(flagEffects(today), released.flagEffects));

test("published techniques keep their values", async () => {
  assert.deepEqual(await rankings(today, OWN_INPUTS, techniques), released.rankings);
});

test("published techniques keep their values on real inputs", needsData, async () => {
  assert.deepEqual(await rankings(today, realInputs(), techniques), released.realRankings);
});
