/** Mocha suites that are each hard on one part of the recorder. */

const times = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

const suite = (lib: string, tests: string): Record<string, string> => ({
  "src/lib.js": lib,
  "test/all.js": `const lib = require("../src/lib.js");\n${tests}`,
});

/** Each test calls one function, however many are loaded. */
function tinyTests(functions: number): Record<string, string> {
  const files = functions / 500;
  const part = times(500, (n) => `exports.f${n} = function (x) { return x + ${n}; };`);
  return {
    ...Object.fromEntries(Array.from({ length: files }, (_, file) => [`src/part${file}.js`, part])),
    ...suite(
      `module.exports = [${times(files, (file) => `require("./part${file}.js"),`)}];`,
      `for (let n = 0; n < 20000; n++) it("test " + n, () => { lib[n % ${files}]["f" + (n % 500)](n); });`,
    ),
  };
}

const loop = `function add(a, b) { return (a + b) | 0; }
function scramble(x) { return x ^ (x >>> 3); }
function step(total, i) { return add(total, scramble(i)); }
exports.sum = function (count) {
  let total = 0;
  for (let i = 0; i < count; i++) total = step(total, i);
  return total;
};`;

const fibonacci = `function fib(n) {
  if (n < 2) return n;
  return fib(n - 1) + fib(n - 2);
}
exports.fib = fib;`;

const walker = `${times(8, (kind) => `function visit${kind}(node) { let size = 1; for (const child of node.children) size += walk(child); return size; }`)}
const visitors = [${times(8, (kind) => `visit${kind},`)}];
function walk(node) { return visitors[node.kind](node); }
exports.walk = walk;`;

/** Trees of about 4,000 nodes, whose paths are nearly all distinct. */
const trees = `let seed = 1;
const random = (limit) => ((seed = (Math.imul(seed, 1664525) + 1013904223) | 0) >>> 16) % limit;
function tree(depth) {
  const children = [];
  for (let n = depth === 1 ? 0 : 1 + random(3); n > 0; n--) children.push(tree(depth - 1));
  return { kind: random(8), children };
}
for (let n = 0; n < 1000; n++) it("tree " + n, () => { lib.walk(tree(12)); });`;

export const WORKLOADS: Record<string, () => Record<string, string>> = {
  "500-functions": () => tinyTests(500),
  "50000-functions": () => tinyTests(50_000),
  loop: () => suite(loop, `it("sums", () => { lib.sum(3e7); });`),
  recursion: () => suite(fibonacci, `it("recurses", () => { lib.fib(37); });`),
  walker: () => suite(walker, trees),
};
