// Code that tests reach in other ways than by importing it is recorded, or else named in a warning.
import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { project, record, type Recorded, RUNNERS, testFile } from "./project.ts";
import { summaryOf } from "./run-file.ts";

const script = (name: string) => `function ${name}() { return "a plain script"; }`;
const SCRIPTS = "here fresh compiled unnamed evaluated".split(" ");

const SERVER = `const lib = require("./lib.js");
const server = require("node:http").createServer(function serve({ url }, response) { response.end(lib[url.slice(1)]()); });
server.listen(0, "127.0.0.1", () => console.log(server.address().port));`;

const TESTS = `const vm = require("node:vm"), fs = require("node:fs"), { once } = require("node:events");
const { spawn, execFileSync } = require("node:child_process"), { Worker } = require("node:worker_threads");
const read = (name) => [fs.readFileSync(\`src/\${name}.js\`, "utf8"), { filename: require.resolve(\`../src/\${name}.js\`) }];
describe("vm", () => {
  it("this context", () => { vm.runInThisContext(...read("here")); here(); });
  it("new context", () => { const context = {}; new vm.Script(...read("fresh")).runInNewContext(context); context.fresh(); });
  it("function", () => { const [code, options] = read("compiled"); vm.compileFunction(code + "\\nreturn compiled;", [], options)()(); });
  it("no name", () => { const context = vm.createContext(); vm.runInContext(read("unnamed")[0], context); context.unnamed(); });
});
it("eval", () => assert.fail(eval(read("evaluated")[0] + "evaluated()")));
describe("server", () => {
  let server, port;
  before(async () => { server = spawn("node", ["src/server.js"]); port = Number(await once(server.stdout, "data")); });
  after(() => void server.kill("SIGKILL"));
  for (const name of ["left", "right"]) it(name, () => fetch(\`http://127.0.0.1:\${port}/\${name}\`).then((answer) => answer.text()));
});
it("ended worker", async () => { const worker = new Worker("./src/worker.js"); await once(worker, "message"); await worker.terminate(); });
it("bare worker", () => once(new Worker("./src/alone.js", { env: {} }), "exit"));
it("bare process", () => void execFileSync(process.execPath, ["src/bare.js"], { env: {} }));`;

describe("code that is not imported", () => {
  let recorded: Recorded;
  let summary: Record<string, string>;
  const warning = (wanted: string) =>
    recorded.run.warnings.find(({ code }) => code === wanted)?.message ?? "";

  before(async () => {
    const folder = project({
      ...Object.fromEntries(SCRIPTS.map((name) => [`src/${name}.js`, script(name)])),
      "src/lib.js": "exports.left = function left() {}; exports.right = function right() {};",
      "src/server.js": SERVER,
      "src/worker.js": `require("./lib.js").left(); require("node:worker_threads").parentPort.postMessage(1); for (;;);`,
      "src/alone.js": "",
      "src/bare.js": "",
      "test/a.js": testFile("mocha", TESTS),
    });
    recorded = await record(folder, RUNNERS.mocha);
    summary = summaryOf(recorded.run);
  });

  it("is recorded through node:vm", () => {
    assert.deepEqual(
      ["this context", "new context", "function", "no name"].map((title) => summary[`vm ${title}`]),
      ["passed: here", "passed: fresh", "passed: compiled", "passed: unnamed"],
    );
  });

  it("is charged to the test that a server answers, though the server is killed", () => {
    assert.match(summary["server left"]!, /^passed: left(?!.*right).* serve\b/);
    assert.match(summary["server right"]!, /^passed:(?!.*left).* right serve\b/);
  });

  it("is kept when a worker is terminated", () => assert.equal(summary["ended worker"], "passed: left"));

  it("is named if it ran through eval, or without the recorder's variables", () => {
    assert.match(warning("not-recorded"), /: "src\/evaluated\.js"\.$/);
    assert.match(warning("unrecorded-process"), /: "src\/alone\.js", "src\/bare\.js"\.$/);
  });
});

describe("a package beside the project", () => {
  async function recordApp(manifest: object): Promise<Recorded> {
    const top = project(
      {
        "core/index.js": "exports.price = function price() {};",
        "app/package.json": "{}",
        "app/src/lib.js": `exports.total = function total() { return require("core").price(); };`,
        "app/test/a.js": testFile("node:test", `it("totals", () => assert.ok(lib.total()));`),
      },
      manifest,
    );
    mkdirSync(join(top, "app/node_modules"));
    symlinkSync(join(top, "core"), join(top, "app/node_modules/core"));
    return record(join(top, "app"), ["node", "test/a.js"]);
  }

  it("is recorded in a workspace", async () => {
    const { run } = await recordApp({ workspaces: ["*"] });
    assert.deepEqual(
      [summaryOf(run), run.functions[0]!.file],
      [{ totals: "failed: price total" }, "../core/index.js"],
    );
  });

  it("is otherwise named, with what to do", async () => {
    const { run, stderr } = await recordApp({});
    assert.deepEqual(summaryOf(run), { totals: "failed: total" });
    assert.match(stderr, /--include.*"\.\.\/core\/index\.js"/);
  });
});
