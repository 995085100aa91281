/** `faultlens mcp`, through the official client. */
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { environment, project, testFile } from "../record/project.ts";
import { cliPath, scratchFolder } from "../support/cli.ts";

const LIB = `exports.page = function page(options) {
  const end = options.limit + 1;
  return end;
};
`;
const CASES = `for (const limit of [1, 2, 3]) it("takes " + limit, () => assert.equal(lib.page({ limit }), limit + 1));
it("has a default", () => assert.equal(lib.page({}), 11));`;

test("an agent runs a round, asks, edits and runs another, and nothing stays behind", async () => {
  const files = { "src/lib.js": LIB, "test/a.js": testFile("mocha", CASES) };
  const [folder, temp] = [project(files, { scripts: { test: "mocha" } }), scratchFolder()];
  const env = JSON.parse(JSON.stringify({ ...environment, TMPDIR: temp })) as Record<string, string>;
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cliPath, "mcp"], cwd: folder, env }),
  );
  const ask = async (name: string, values = {}): Promise<string> => {
    const { content, isError } = await client.callTool({ name, arguments: values }, { timeout: 600_000 });
    return `${isError ? "error: " : ""}${(content as { text: string }[])[0]!.text}`;
  };
  const runner = async (): Promise<number> =>
    Number(
      /process\.pid = (\d+)/.exec(
        await ask("print", { place: "src/lib.js:2", expressions: ["process.pid"] }),
      )![1],
    );

  let pid;
  try {
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name),
      ["round", "answer", "print", "steps"],
    );
    assert.match(await ask("print", { place: "src/lib.js:2" }), /^error: No run was recorded/);
    assert.match(await ask("round", { budget: 300 }), /src\/lib\.js:2[^]*exited with 1/);
    assert.match(
      (await ask("answer")).replace(/\s+/g, " "),
      /options\.limit is undefined in a failing test, and never in the 3 passing tests/,
    );
    assert.match(
      await ask("steps"),
      /src\/lib\.js:2 +options\.limit = undefined +gave NaN\nsrc\/lib\.js:3 +end = NaN/,
    );
    assert.match(
      await ask("print", { place: "src/lib.js:3" }),
      /failed: has a default\n +#1 +end = NaN\n\npassed/,
    );
    assert.equal(await runner(), await runner(), "the runner stays alive");

    writeFileSync(join(folder, "src/lib.js"), LIB.replace("options.limit", "(options.limit ?? 10)"));
    assert.match(await ask("print", { place: "src/lib.js:3" }), /passed: has a default\n +#1 +end = 11/);
    assert.match(await ask("round"), /Now passes: has a default[^]*exited with 0/);
    pid = Number(
      /pid = (\d+)/.exec(
        await ask("print", { place: "src/lib.js:2", expressions: ["process.pid"], test: "default" }),
      )![1],
    );
  } finally {
    await client.close();
  }
  assert.deepEqual(
    readdirSync(temp).filter((name) => name.startsWith("faultlens")),
    [],
  );
  assert.throws(() => process.kill(pid, 0));
});
