import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { scratchFolder } from "../../../../e2e/support/cli.ts";
import { plainJson } from "../plain-json.ts";
import type { JournalEvent } from "../protocol.ts";
import { untilStalled } from "./stalls.ts";

const journalOf = (event: JournalEvent): string => scratchFolder({ "a.journal": `${plainJson(event)}\n` });

describe("a stall", () => {
  it("is noticed once a test has begun and no other follows", async () => {
    const folder = journalOf({ type: "open", row: 1, at: 0, name: "hangs" });
    await assert.doesNotReject(untilStalled(folder, AbortSignal.timeout(60_000), 0.01));
  });

  it("is not seen in a build that comes before the tests", async () => {
    const folder = journalOf({ type: "script", key: "build" });
    await assert.rejects(untilStalled(folder, AbortSignal.timeout(200), 0.01), { name: "AbortError" });
  });
});
