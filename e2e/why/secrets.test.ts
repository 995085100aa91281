// No secret reaches an answer, a run file, the cache or a temporary file.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { gunzipSync } from "node:zlib";
import { environment, project, RUNNERS, runFaultlens, testFile } from "../record/project.ts";
import { readRunFile } from "../record/run-file.ts";
import { scratchFolder } from "../support/cli.ts";
import { git, repository, write } from "./repository.ts";
import { edit, firstSuspect, MOCHA, why } from "./shop.ts";

const RUN = "faultlens-run.json.gz";
/** Every secret here has this in it. */
const MARK = "Zq9Zq9";
const secret = (place: string): string => `${place}${MARK}x7Lw0pT4`;
Object.assign(environment, { SHOP_API_KEY: secret("variable") });

const textUnder = (folder: string): string =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => readFileSync(join(folder, path), "utf8"))
    .join("\n");

function assertNoSecret(folder: string, ...others: string[]): void {
  const runFile = gunzipSync(readFileSync(join(folder, RUN))).toString();
  for (const text of [runFile, textUnder(process.env.FAULTLENS_CACHE!), ...others])
    assert.equal(new RegExp(`.{0,60}${MARK}.{0,20}`).exec(text)?.[0], undefined);
}

describe("secrets", () => {
  it("stay out of values, source text, the change and the patch, which still applies", async () => {
    const source = `const settings = require("./local.js"), seen = {};
const token = "${"ghp_"}${secret("literal")}0123456789";
exports.connect = (options, key) => seen[key] ?? [options, settings, token];
exports.isBulk = (key, quantity) => {
  const least = 10;
  return quantity > least;
};
`;
    const tests = `const key = process.env.SHOP_API_KEY;
      const url = require("node:fs").readFileSync("config/.env.test", "utf8").split("=")[1];
      it("sells to " + key, () => {
        lib.connect({ url, headers: { cookie: ["header", "Zq9", "Zq9"].join("") } }, key);
        assert.ok(lib.isBulk(require("../config/local.json").apiKey, 10), "refused by " + url);
      });
      it("sells a few", () => assert.ok(!lib.isBulk(key, 1)));`;
    const folder = repository(
      project({
        "src/.gitignore": "local.js",
        "src/local.js": `module.exports = () => "${secret("ignored")}";`,
        "src/lib.js": `${source}const password = "${secret("old")}";\n`,
        "config/.env.test": `DATABASE_URL=postgres://app:${secret("file")}@db.invalid/app`,
        "config/local.json": JSON.stringify({ apiKey: secret("settings") }),
        "deploy.yml": `anything: ${secret("unloaded")}\n`,
        "test/a.js": testFile("mocha", tests),
      }),
    );
    write(folder, { "deploy.yml": "anything: else\n", "src/lib.js": source });

    const { answer, stdout } = await why(folder, "--budget=120", "--", ...MOCHA);
    assertNoSecret(folder, stdout);
    const [{ suspects }] = answer.diagnoses;
    assert.ok(readRunFile(join(folder, RUN)).experiments.values.length > 0);

    write(folder, { "../repair.diff": suspects.find(({ repair }) => repair).repair.diff });
    git(folder, "apply", "../repair.diff");
    assert.equal((await why(folder, "--again")).status, 0);
  });

  for (const runner of ["jest", "vitest", "node:test"] as const) {
    it(`stay out of the titles, errors and journals of ${runner}, also if a test sets them`, async () => {
      const tests = `it("signs with " + process.env.SHOP_API_KEY, () => {
        process.env.SIGNING_SECRET = ["late", "Zq9", "Zq9", "x7Lw0pT4"].join("");
        assert.deepStrictEqual(lib.sign(process.env.SIGNING_SECRET), ["x".repeat(300), process.env.SHOP_API_KEY]);
      });
      it("is another", () => {});`;
      const folder = project({
        "src/lib.js": `const seen = {};\nexports.sign = (key) => seen[key] ?? ["x".repeat(300), key];`,
        "test/a.test.js": testFile(runner, tests),
      });
      const journals = scratchFolder();
      const copy = `fs.cpSync(JSON.parse(process.env.FAULTLENS_RECORDING).journalFolder, "${journals}", { recursive: true })`;
      const command = `${RUNNERS[runner].join(" ")}; node -e '${copy}'; exit 1`;
      const { answer, stdout } = await why(folder, "--no-since", "--", "sh", "-c", command);
      assert.equal(firstSuspect(answer), "src/lib.js:2");
      assert.match(textUnder(journals), /signs with •••/);
      assertNoSecret(folder, stdout, textUnder(journals));

      edit(folder, "src/lib.js", "300", "301");
      const { round } = (await why(folder, "--again")).answer;
      assert.deepEqual([round.ran, round.carried], [1, 1], "the test is found again by its masked title");
    });
  }

  it("stay out of the command that is kept for the next round", async () => {
    const folder = project({
      "src/lib.js": "exports.one = () => 1;",
      "test/a.js": testFile("mocha", `it("passes", () => void lib.one());`),
    });
    const command = ["env", `DEPLOY_TOKEN=${secret("command")}`, ...MOCHA];
    await why(folder, "--", ...command);
    assertNoSecret(folder);
    assert.match((await runFaultlens(folder, "why", "--again")).stderr, /held a secret/);
    edit(folder, "src/lib.js", "1", "2");
    assert.equal((await why(folder, "--again", "--", ...command)).status, 0);
  });
});
