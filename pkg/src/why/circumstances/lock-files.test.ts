import assert from "node:assert/strict";
import { test } from "node:test";
import { lockedVersions } from "./lock-files.ts";

const npm = (lock: object): string => JSON.stringify(lock, null, 2);
const SAMPLES = [
  [
    "package-lock.json",
    npm({
      packages: {
        "node_modules/a": { version: "1.2.3" },
        "node_modules/a/node_modules/@s/b": { version: "2.0.0-rc.1" },
      },
    }),
  ],
  [
    "package-lock.json",
    npm({ dependencies: { a: { version: "1.2.3", dependencies: { "@s/b": { version: "2.0.0-rc.1" } } } } }),
  ],
  ["yarn.lock", `a@^1.0.0, a@^1.2.0:\n  version "1.2.3"\n\n"@s/b@next":\n  version "2.0.0-rc.1"\n`],
  ["yarn.lock", `"a@npm:^1.0.0":\n  version: 1.2.3\n\n"@s/b@npm:next":\n  version: 2.0.0-rc.1\n`],
  ["pnpm-lock.yaml", `packages:\n\n  a@1.2.3:\n    x: 1\n  '@s/b@2.0.0-rc.1(a@1.2.3)':\n`],
  ["pnpm-lock.yaml", `packages:\n\n  /a/1.2.3:\n    x: 1\n  /@s/b/2.0.0-rc.1_a@1.2.3:\n`],
  ["bun.lock", `"a": ["a@1.2.3", ""],\n"a/@s/b": ["@s/b@2.0.0-rc.1", ""],`],
];

test("every package manager's lock file gives the same versions, with either line end", () => {
  for (const [name, text] of SAMPLES) {
    for (const saved of [text, text.replaceAll("\n", "\r\n")]) {
      const versions = [...lockedVersions(name, saved)].map(([key, all]) => `${key} ${[...all]}`);
      assert.deepEqual(versions, ["a 1.2.3", "@s/b 2.0.0-rc.1"], saved);
    }
  }
});
