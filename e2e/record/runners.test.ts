// Each runner, in each module system and with each usual compiler, on one project with one bug.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { project, record, runFaultlens } from "./project.ts";
import { callsOf, countsOf, stacksOf } from "./run-file.ts";

type Flavour = "commonjs" | "module" | "typescript";

function shop(flavour: Flavour, header = ""): Record<string, string> {
  const typed = flavour === "typescript";
  const type = (annotation: string) => (typed ? `: ${annotation}` : "");
  const exported = flavour === "commonjs" ? "" : "export ";
  const take = (names: string, from: string) =>
    flavour === "commonjs"
      ? `const { ${names} } = require("${from}");`
      : `import { ${names} } from "${from}";`;
  const give = (names: string) => (flavour === "commonjs" ? `module.exports = { ${names} };` : "");
  const extension = typed ? "ts" : "js";
  return {
    [`src/prices.${extension}`]: `${typed ? "export interface Item { price: number; quantity: number }" : ""}

${exported}function bulkRate(quantity${type("number")}) {
  return quantity > 10 ? 0.9 : 1;
}
${exported}const cost = (item${type("Item")}) => item.price * item.quantity * (item.quantity > 5 ? bulkRate(item.quantity) : 1);
${give("cost")}`,
    [`src/cart.${extension}`]: `${take("cost", "./prices.js")}
${exported}class Cart {
  items${type("{ price: number; quantity: number }[]")} = [];
  add(price${type("number")}, quantity${type("number")}) {
    this.items.push({ price, quantity });
    return this;
  }
  total() {
    return this.items.reduce((sum, item) => sum + cost(item), 0);
  }
  async pay() {
    await null;
    return this.total();
  }
}
${give("Cart")}`,
    [`test/cart.test.${extension}`]: `${header && take("describe, it", header)} ${take("strictEqual", "node:assert")} ${take("Cart", "../src/cart.js")}
describe("a cart", () => {
  it("starts empty", () => strictEqual(new Cart().total(), 0));
  it("adds up", async () => strictEqual(await new Cart().add(2, 3).pay(), 6));
  it("gives a discount on ten", async () => {
    strictEqual(await new Cart().add(10, 10).pay(), 90);
  });
  it.skip("takes coupons", () => {});
});`,
  };
}

const tsconfig = (target: string, more = {}) => ({
  "tsconfig.json": JSON.stringify({
    compilerOptions: {
      target,
      module: "commonjs",
      lib: ["es2022"],
      strict: true,
      skipLibCheck: true,
      types: ["node"],
      ...more,
    },
  }),
});
const mocha = "mocha --timeout 60000";
const vitest = "vitest run --testTimeout 60000";
const MODULE = { type: "module" };
const TS_JEST = { preset: "ts-jest", moduleNameMapper: { "^(\\..*)\\.js$": "$1" } };

const SET_UPS: Record<string, [script: string, files: Record<string, string>, manifest?: object]> = {
  "Mocha, CommonJS": [mocha, shop("commonjs")],
  "Mocha, ES modules": [mocha, shop("module"), MODULE],
  "Mocha, ES modules in parallel workers": [`${mocha} --parallel --jobs 2`, shop("module"), MODULE],
  "Mocha, TypeScript through tsx": [`${mocha} --import=tsx test/*.ts`, shop("typescript"), MODULE],
  "Mocha, TypeScript through tsx as CommonJS": [`${mocha} --require tsx/cjs test/*.ts`, shop("typescript")],
  "Mocha, TypeScript through ts-node": [
    `${mocha} --require ts-node/register/transpile-only test/*.ts`,
    Object.fromEntries(
      Object.entries({ ...shop("typescript"), ...tsconfig("es2015") }).map(([path, text]) => [
        path,
        text.replaceAll('.js"', '"'),
      ]),
    ),
  ],
  "Mocha, TypeScript built to ES5 beforehand": [
    `tsc --noCheck && ${mocha} dist/test`,
    { ...shop("typescript"), ...tsconfig("es5", { outDir: "dist", sourceMap: true, types: [] }) },
  ],
  "Mocha under nyc, in a nested script": [
    "nyc --cache=false npm run inner",
    shop("commonjs"),
    { scripts: { inner: mocha } },
  ],
  "Jest, CommonJS": ["jest", shop("commonjs")],
  "Jest, CommonJS with coverage": ["jest --coverage", shop("commonjs")],
  "Jest, ES modules": [
    "NODE_OPTIONS=--experimental-vm-modules jest",
    shop("module"),
    { ...MODULE, jest: { transform: {} } },
  ],
  "Jest, TypeScript through ts-jest": [
    "jest",
    { ...shop("typescript"), ...tsconfig("es2016", { isolatedModules: true }) },
    { jest: TS_JEST },
  ],
  "Jest, TypeScript through Babel to ES5": [
    "jest",
    shop("typescript"),
    {
      jest: { moduleNameMapper: TS_JEST.moduleNameMapper },
      babel: { presets: ["@babel/preset-env", "@babel/preset-typescript"] },
    },
  ],
  "Vitest, CommonJS": [
    vitest,
    { ...shop("commonjs"), "test/cart.test.js": shop("module", "vitest")["test/cart.test.js"]! },
  ],
  "Vitest, ES modules in threads": [`${vitest} --pool threads`, shop("module", "vitest"), MODULE],
  "Vitest, ES modules in a VM": [`${vitest} --pool vmThreads`, shop("module", "vitest"), MODULE],
  "Vitest, TypeScript with the user's projects": [
    vitest,
    {
      ...shop("typescript", "vitest"),
      "vitest.config.js": `export default { test: { projects: [{ test: { name: "unit" } }] } };`,
    },
    MODULE,
  ],
  "node:test, CommonJS": ["node --test", shop("commonjs", "node:test")],
  "node:test, ES modules": ["node --test", shop("module", "node:test"), MODULE],
  "node:test, one file run directly": ["node test/cart.test.js", shop("module", "node:test"), MODULE],
  "node:test, TypeScript through tsx": ["tsx --test test/*.ts", shop("typescript", "node:test"), MODULE],
};

describe("the planted bug ranks first", { concurrency: 2 }, () => {
  for (const [title, [script, files, manifest = {}]] of Object.entries(SET_UPS)) {
    it(title, async () => {
      const scripts = { test: script, ...(manifest as { scripts?: object }).scripts };
      const folder = project(files, { ...manifest, scripts });
      const { run, test, status, warnings } = await record(folder, ["npm", "test"]);
      const { stdout } = await runFaultlens(folder, "rank", "--technique=ochiai");
      const extension = "src/cart.ts" in files ? "ts" : "js";

      assert.equal(status, 1);
      assert.deepEqual(warnings, []);
      assert.deepEqual(run.tests.map(({ name, outcome }) => `${name}: ${outcome}`).sort(), [
        "a cart adds up: passed",
        "a cart gives a discount on ten: failed",
        "a cart starts empty: passed",
        "a cart takes coupons: skipped",
      ]);
      assert.match(stdout, new RegExp(`^ +1 .* bulkRate +src/prices\\.${extension}:3\\b`, "m"));
      assert.equal(run.sources![`src/cart.${extension}`], files[`src/cart.${extension}`]);

      const failed = test("gives a discount on ten");
      const callback = "Cart.total > reduce callback";
      assert.match(failed.error!.message, /\b100\b/);
      // These two report positions in compiled code, with or without the recorder.
      if (!/beforehand|in a VM/.test(title))
        assert.match(failed.error!.stack!, /[ (]test\/cart\.test\.[jt]s:6:/);
      assert.deepEqual(countsOf(run, failed), {
        "Cart.add": 1,
        "Cart.pay": 1,
        "Cart.total": 1,
        [callback]: 1,
        cost: 1,
        bulkRate: 1,
      });
      assert.deepEqual(stacksOf(run, failed), [
        "Cart.add",
        `Cart.pay / Cart.total / ${callback} / cost / bulkRate`,
      ]);
      assert.equal(callsOf(run, failed).length, 4);
      assert.deepEqual(
        failed.statementCounts.map(([id, count]) => `${run.statements[id]!.line}x${count}`),
        ["3x1", "5x1", "6x1", "9x1", "9x1", "12x1", "13x1", "4x1", "6x1"],
      );
    });
  }

  it("at statement level", async () => {
    const folder = project(shop("commonjs"));
    await record(folder, ["mocha"]);
    const { stdout } = await runFaultlens(
      folder,
      "rank",
      "faultlens-run.json.gz",
      "--level=statement",
      "--technique=ochiai",
      "--format=json",
    );
    const [{ file, line, rank }] = JSON.parse(stdout).ranking;
    assert.deepEqual({ file, line, rank }, { file: "src/prices.js", line: 4, rank: 1 });
  });
});
