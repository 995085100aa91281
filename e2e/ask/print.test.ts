/** `faultlens print` gives true values under every runner, and leaves nothing behind. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Printed } from "../../pkg/src/node.ts";
import {
  environment,
  project,
  type Runner,
  RUNNERS,
  runFaultlens,
  startFaultlens,
  testFile,
} from "../record/project.ts";
import { root, scratchFolder } from "../support/cli.ts";

const LIB = `const RATES = { bulk: 0.1 };
function rate(item) {
  if (item.isGift) return 1;
  return item.quantity > 10 ? RATES.bulk : 0;
}
exports.total = async function total(items) {
  let sum = 0;
  for (const item of items) {
    await null;
    sum += item.price * item.quantity * (1 - rate(item));
  }
  return sum;
};
`;
const TESTS = `describe("total", () => {
  it("discounts", async () => assert.equal(await lib.total([{ price: 1, quantity: 20 }]), 18));
  it("discounts from 10", async () => assert.equal(await lib.total([{ price: 1, quantity: 2 }, { price: 1, quantity: 10 }]), 11));
  it("gives gifts", async () => assert.equal(await lib.total([{ price: 1, quantity: 1, isGift: true }]), 0));
});`;

async function recorded(files: Record<string, string>, command: string[], manifest = {}): Promise<string> {
  const folder = project(files, manifest);
  const { stderr } = await runFaultlens(folder, "why", "--budget=0", "--", ...command);
  assert.match(stderr, /Wrote/);
  return folder;
}
const shop = (runner: Runner, lib = LIB, tests = TESTS): Promise<string> =>
  recorded({ "src/lib.js": lib, "test/a.test.js": testFile(runner, tests) }, RUNNERS[runner]);

async function print(folder: string, ...words: string[]): Promise<Printed> {
  const { stdout, stderr } = await runFaultlens(folder, "print", ...words, "--format=json");
  assert.equal(stdout[0], "{", stderr);
  return JSON.parse(stdout) as Printed;
}
const valuesIn = ({ tests }: Printed) =>
  tests.map(({ outcome, hits }) => [outcome, ...hits.map(({ values }) => values)]);
const EXPECTED = [
  ["failed", { "item.quantity": "2" }, { "item.quantity": "10" }],
  ["passed", { "item.quantity": "20" }],
];

describe("print", { concurrency: 2 }, () => {
  for (const runner of Object.keys(RUNNERS) as Runner[]) {
    test(`${runner}: gives each test's own values, and no cache keeps the probes`, async () => {
      const [folder, temp] = [await shop(runner), scratchFolder()];
      const words = ["print", "src/lib.js:4", "item.quantity", "--format=json"];
      const { stdout, stderr } = await startFaultlens(folder, words, { TMPDIR: temp }).finished;
      assert.equal(stdout[0], "{", stderr);
      assert.deepEqual(valuesIn(JSON.parse(stdout) as Printed), EXPECTED);
      const left = readdirSync(temp, { recursive: true }).map((name) => join(temp, `${name}`));
      const hasProbe = (path: string) =>
        statSync(path).isFile() && readFileSync(path).includes("__faultlens_agent__.steps");
      assert.deepEqual(left.filter(hasProbe), []);
      assert.equal(readFileSync(join(folder, "src/lib.js"), "utf8"), LIB);
    });
  }

  test("works with a runner that takes a fresh process, and from the API", async () => {
    const spec = testFile("mocha", TESTS);
    const folder = await recorded({ "src/lib.js": LIB, "test/a.js": spec }, ["jasmine", "test/a.js"]);
    const script = `import { print } from "${pathToFileURL(join(root, "pkg/dist/node.js")).href}";
      console.log(JSON.stringify(await print("src/lib.js:4", ["item.quantity"])));`;
    const output = execFileSync(process.execPath, ["--input-type=module"], {
      cwd: folder,
      env: environment,
      input: script,
    });
    assert.deepEqual(valuesIn(JSON.parse(output.toString()) as Printed), EXPECTED);
  });

  test("shows what a line reads, errors as values, and what turned a test away", async () => {
    const folder = await shop("mocha");
    const { stdout } = await runFaultlens(folder, "print", "src/lib.js:4", "--test", "from 10|gifts");
    assert.equal(
      stdout,
      `src/lib.js:4  return item.quantity > 10 ? RATES.bulk : 0;

failed: total discounts from 10
  #1  item.quantity = 2   RATES.bulk = 0.1
  #2  item.quantity = 10   RATES.bulk = 0.1

passed: total gives gifts
  Does not reach the line: on line 3, item.isGift was true.
`,
    );
    const { tests } = await print(folder, "src/lib.js:4", "item.a.b", "rate(item)");
    assert.match(tests[0]!.hits[0]!.values["item.a.b"]!, /^threw TypeError/);
    assert.deepEqual([tests[0]!.hits.length, tests[0]!.hits[0]!.values["rate(item)"]], [2, "0"]);
    for (const [words, message] of [
      [["src/lib.js"], /FILE:LINE/],
      [["src/lib.js:5"], /No code runs on line 5/],
      [["src/lib.js:4", "a b"], /Can't print a b/],
      [["src/lib.js:4", "--test=none"], /No test/],
    ] as const) {
      const { status, stderr } = await runFaultlens(folder, "print", ...words);
      assert.deepEqual([status, message.test(stderr)], [2, true], stderr);
    }
  });

  test("masks secrets, keeps the odd hit of many, and runs a test with effects once", async () => {
    const lib = `exports.sum = function sum(password) {
      let total = 0;
      for (let n = 0; n < 500; n++) {
        const part = n === 77 ? NaN : n;
        total += part || 0;
      }
      return total;
    };`;
    const tests = `it("sums", () => {
      const fs = require("node:fs");
      fs.appendFileSync("runs.txt", "x");
      fs.writeFileSync("copy.txt", fs.readFileSync("src/lib.js"));
      assert.equal(lib.sum("correct-horse-" + "battery-9"), 1);
    });`;
    const folder = await shop("mocha", lib, tests);
    const { hits, omitted } = (await print(folder, "src/lib.js:5", "part", "password")).tests[0]!;
    assert.deepEqual([hits.length, omitted, hits[0]!.nth, hits.at(-1)!.nth], [20, 480, 1, 500]);
    assert.equal(hits.find(({ nth }) => nth === 78)?.values.part, "NaN");
    assert.doesNotMatch(JSON.stringify(hits), /horse/);
    assert.equal(readFileSync(join(folder, "runs.txt"), "utf8"), "xx");
    assert.equal(readFileSync(join(folder, "copy.txt"), "utf8"), lib);
  });

  test("reaches a server outside the runner once, with the script's variables and without its build", async (t) => {
    let requests = 0;
    const server = createServer((_, response) => response.end(`${++requests}`)).listen(0, "127.0.0.1");
    t.after(() => server.close());
    await once(server, "listening");
    const files = {
      "build.cjs": `require("node:fs").appendFileSync("builds.txt", "x");`,
      "src/lib.js": `export async function count(port) {
        const text = await (await fetch("http://127.0.0.1:" + port)).text();
        return Number(text);
      }`,
      "test/a.js": `import { test } from "node:test"; import { count } from "../src/lib.js";
        test("counts", async () => { throw new Error("got " + await count(process.env.PORT)); });`,
    };
    const script = `node build.cjs && PORT=${(server.address() as AddressInfo).port} node --test test/a.js`;
    const folder = project(files, { type: "module", scripts: { test: script } });
    await runFaultlens(folder, "why", "--budget=0.001");
    assert.deepEqual(valuesIn(await print(folder, "src/lib.js:3")), [["failed", { text: '"2"' }]]);
    assert.deepEqual([requests, readFileSync(join(folder, "builds.txt"), "utf8")], [2, "x"]);
  });

  test(
    "uses the runner of a watch, whose socket is private and ends with it",
    { skip: process.platform === "win32" },
    async () => {
      const [folder, cache] = [await shop("mocha"), scratchFolder()];
      const start = (...words: string[]) => startFaultlens(folder, words, { FAULTLENS_CACHE: cache });
      const { child, finished } = start("why", "--watch", "--budget=0", "--", ...RUNNERS.mocha);
      const watches = join(cache, "watches");
      try {
        // A question waits for the round that is under way.
        while (!existsSync(watches) || readdirSync(watches).length === 0) await setTimeout(50);
        const { stdout, stderr } = await start("print", "src/lib.js:4", "process.ppid").finished;
        assert.match(stdout, new RegExp(`process.ppid = ${child.pid}\n`), stderr);
        assert.equal((await start("print", "src/lib.js:5").finished).status, 2);
        assert.equal(statSync(watches).mode & 0o777, 0o700);
      } finally {
        child.kill("SIGINT");
        await finished;
      }
      assert.deepEqual(readdirSync(watches), []);
    },
  );

  test("uses the names of a TypeScript source, within JSX too", async () => {
    const files = {
      "src/unit.ts": `export const UNIT: string = "kg";`,
      "src/list.tsx": `/** @jsx h */
        import { UNIT } from "./unit";
        const h = (...parts: unknown[]) => parts;
        export const list = (items: { weight: number }[]) => (
          <ul>
            {items.map((item) => <li>{item.weight + UNIT}</li>)}
          </ul>
        );`,
      "a.test.ts": `import { list } from "./src/list"; it("lists", () => expect(list([{ weight: 2 }])).toBe(0));`,
    };
    const folder = await recorded(files, RUNNERS.vitest);
    const printed = await print(folder, "src/list.tsx:6", "item.weight + UNIT");
    assert.deepEqual(valuesIn(printed), [["failed", { "item.weight + UNIT": '"2kg"' }]]);
  });
});
