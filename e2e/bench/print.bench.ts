/** Usage: print. The time of `print` with and without a live runner, as a share of the plain runner's time for the test file. */
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { environment, project, type Runner, RUNNERS, testFile } from "../record/project.ts";
import { cliPath } from "../support/cli.ts";

const TURNS = 5;
const LIB = "exports.rate = function rate(quantity) {\n  return quantity > 10 ? 0.1 : 0;\n};\n";
const TESTS = `for (let n = 0; n < 20; n++) it("takes " + n, () => assert.equal(lib.rate(n), n >= 10 ? 0.1 : 0));`;

async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

const rows: Record<string, object> = {};
for (const runner of Object.keys(RUNNERS) as Runner[]) {
  const cwd = project({ "src/lib.js": LIB, "test/a.test.js": testFile(runner, TESTS) });
  const PATH = [join(cwd, "node_modules", ".bin"), environment.PATH].join(delimiter);
  const env = JSON.parse(JSON.stringify({ ...environment, PATH })) as Record<string, string>;
  const run = (...[program = "", ...values]: string[]): string =>
    spawnSync(program, values, { cwd, env, encoding: "utf8" }).stdout;
  const check = (reply: string): void => {
    if (!reply.includes("= 10")) throw new Error(`${runner} gave: ${reply}`);
  };
  run(process.execPath, cliPath, "why", "--budget=0.1", "--", ...RUNNERS[runner]);
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cliPath, "mcp"], cwd, env }),
  );
  // Each question has another expression, so that the file is compiled again.
  const ask = async (turn: number): Promise<void> => {
    const question = { place: "src/lib.js:2", expressions: [`quantity + 0 * ${turn}`] };
    check(JSON.stringify(await client.callTool({ name: "print", arguments: question })));
  };
  await ask(-1);
  const turns: Record<"plain" | "cold" | "live", number>[] = [];
  for (let turn = 0; turn < TURNS; turn++) {
    const plain = await timed(() => run(...RUNNERS[runner]));
    const cold = await timed(() => check(run(process.execPath, cliPath, "print", "src/lib.js:2")));
    turns.push({ plain, cold: cold / plain, live: (await timed(() => ask(turn))) / plain });
  }
  await client.close();
  const [plain, live, cold] = (["plain", "live", "cold"] as const).map((key) =>
    median(turns.map((it) => it[key])),
  );
  rows[runner] = {
    "plain ms": plain!.toFixed(),
    "live / plain": live!.toFixed(2),
    "cold / plain": cold!.toFixed(2),
  };
}
console.table(rows);
