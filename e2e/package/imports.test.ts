import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { root } from "../support/cli.ts";

test("no file of pkg/src imports itself by way of others, not even for a type", () => {
  const folder = join(root, "pkg/src");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".ts"),
  );
  const [done, cycles] = [new Set<string>(), new Array<string>()];
  const visit = (path: string, chain: string[]): void => {
    if (chain.includes(path))
      cycles.push(
        chain
          .slice(chain.indexOf(path))
          .map((it) => relative(folder, it))
          .join(" > "),
      );
    if (chain.includes(path) || done.has(path)) return;
    for (const [, target] of readFileSync(path, "utf8").matchAll(
      /^(?:import|export|\}) ?[^"\n]* from "(\.[^"]+\.ts)";$/gm,
    ))
      visit(join(dirname(path), target!), [...chain, path]);
    done.add(path);
  };
  for (const name of files) visit(join(folder, name), []);
  assert.ok(done.size > 100);
  assert.deepEqual(cycles, []);
});
