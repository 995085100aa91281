import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as inNode from "faultlens";
import * as inBrowser from "../../pkg/dist/browser.js";
import { bugsJsArchive } from "../support/bugsjs-archive.ts";
import { root } from "../support/cli.ts";

test("the entries for Node and for browsers give the same results", async () => {
  for (const data of [bugsJsArchive(50), readFileSync(join(root, "pkg/generated/example.json.gz"))]) {
    const [a, b] = [
      await inNode.load({ path: "input", data }),
      await inBrowser.load(new File([data], "input")),
    ];
    assert.deepEqual(a.exportRun("run-json"), b.exportRun("run-json"));
    for (const { id } of a.techniques().filter(({ unavailable }) => !unavailable)) {
      assert.deepEqual(a.rank({ technique: id }), b.rank({ technique: id }), id);
    }
  }
});
