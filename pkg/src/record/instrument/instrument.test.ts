import assert from "node:assert/strict";
import { it } from "node:test";
import vm from "node:vm";
import fc from "fast-check";
import { filePatterns } from "../launch/file-patterns.ts";
import { withoutProbes } from "../probe-marks.ts";
import { instrument } from "./instrument.ts";

const settings = {
  root: "/p",
  journalFolder: "",
  cacheFolder: "",
  traces: true,
  stacks: true,
  files: filePatterns("/p", [], {}),
};
const instrumented = (code, file = "/p/a.js") => instrument({ key: "k", file, code, text: code }, settings);
const namesIn = (code, file?) => instrumented(code, file).manifest[0].functions.map(({ name }) => name);

for (const [code, ...names] of [
  ["function plain() {} const arrow = () => {}, alias = function own() {};", "plain", "arrow", "own"],
  [
    "class Cart { constructor() {} total() {} static of() {} #tax() {} add = () => {} }",
    "Cart.constructor",
    "Cart.total",
    "Cart.of",
    "Cart.#tax",
    "Cart.add",
  ],
  [
    "const A = class { get size() {} set size(n) {} [Symbol.iterator]() {} };",
    "A.size",
    "A.size (setter)",
    "A[Symbol.iterator]",
  ],
  ["Layer.prototype.match = function () {}; app.use = function use() {};", "Layer.match", "app.use"],
  ["exports.a = () => {}; module.exports = { b() {}, c: { d: () => {} } };", "a", "b", "c.d"],
  ["module.exports = function () {};", "a"],
  ["export default () => () => {};", "a", "a > returned function"],
  ["export default class { run() { this.on('close', () => {}); } }", "a.run", 'a.run > on "close" callback'],
  [
    "function sum(list) { list.map(() => list.find(() => {})); }",
    "sum",
    "sum > map callback",
    "sum > find callback",
  ],
  [
    "const schema = define('x', () => {}); (() => {})();",
    "schema > define callback",
    "immediately invoked function",
  ],
  ["const A = define((self) => { self.run = () => {}; });", "A > define callback", "A > self.run"],
  ["const Button = () => <a onClick={() => {}} />;", "Button", "onClick"],
]) {
  it(`names the functions of: ${code}`, () => assert.deepEqual(namesIn(code), names));
}

it("takes no type or overload for code", () => {
  const code =
    "declare function a(): void; function b(): void; function b() {} abstract class C { abstract d(): void } const e = (<T>(x: T) => x) as any;";
  assert.deepEqual(namesIn(code, "/p/a.ts"), ["b", "e"]);
});

for (const code of [
  "export @sealed class A { @log run() {} }",
  "@sealed export class A { @log.with(1) accessor size = 1; run(@inject() name: string) {} }",
  "export @sealed class A { run(@inject() name: string) {} }",
  "const A = @(sealed!) class { @log static #size = 1; run() {} };",
]) {
  it(`reads the decorators of: ${code}`, () => assert.deepEqual(namesIn(code, "/p/a.ts"), ["A.run"]));
}

it("names a file's nameless export after the file, or the folder of an index", () => {
  assert.deepEqual(namesIn("export default function () {}", "/p/rules/no-refs.ts"), ["no-refs"]);
  assert.deepEqual(namesIn("module.exports = () => {};", "/p/router/index.js"), ["router"]);
});

it("reads the script of a single-file component in place", () => {
  const [{ name, line }] = instrumented(
    '<p>{{ a }}</p>\n<script lang="ts">\nfunction f(): void {}\n</script>',
    "/p/a.vue",
  ).manifest[0].functions;
  assert.deepEqual([name, line], ["f", 3]);
});

it("only ever inserts, adds no line, and leaves valid code", () => {
  const { statement } = fc.letrec((tie) => {
    const filled = (...templates) =>
      fc
        .tuple(fc.constantFrom(...templates), tie("value"), tie("statement"))
        .map(([template, value, inner]) =>
          template.replace(/[@%]/g, (hole) => (hole === "@" ? value : inner)),
        );
    const shallow = { maxDepth: 4, depthIdentifier: "code" };
    return {
      value: fc.oneof(
        shallow,
        fc.constantFrom("a", "/x/", "(yield)", "await a"),
        filled(
          "(await (@))",
          "(yield @)",
          "(yield*@)",
          "(async function*(){%})",
          "(()=>a=>({}))",
          "(class extends a{b=()=>{};constructor(){super()}})",
        ),
      ),
      statement: fc.oneof(
        shallow,
        fc.constantFrom(";", "{}", "return\n", "a\n"),
        filled(
          "void @\n",
          "return @;",
          "var b=@,c=()=>{};",
          "if(@)%",
          "if(a){%}else %",
          "for(var i=@;;)%",
          "for await(a of @)%",
          "do %while(@);",
          "try{%}catch{}finally{%}",
          "switch(@){case 1:%}",
          "{%%}",
        ),
      ),
    };
  });
  const holds = (body) => {
    const code = `async function* f(a){"use strict"\n;${body}}`;
    const output = instrumented(code).code;
    new vm.Script(output);
    assert.equal(withoutProbes(output), code);
    assert.equal(output.split("\n").length, code.split("\n").length);
  };
  fc.assert(fc.property(statement, holds), { seed: 1, numRuns: 300 });
});
