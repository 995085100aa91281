/** Real test suites that ship inside npm packages. Each is a pinned subset that uses no address but loopback. */

export interface Suite {
  /** The npm package, with its exact version. */
  package: string;
  /** What its tests need beyond the package's own dependencies. */
  needs: string[];
  /** The command, to which test files are added. */
  runner: string[];
  testFiles: string[];
  /** Files that the package lacks. */
  extraFiles?: Record<string, string>;
}

const files = (pattern: string, names: string): string[] =>
  names
    .trim()
    .split(/\s+/)
    .map((name) => pattern.replace("*", name));

const MOCHA = ["node", "node_modules/mocha/bin/mocha.js", "--timeout=60000"];
const NODE_TEST = ["node", "--test"];

/** A small suite for node:test, whose files are quicker to load together than to give a process each. */
const inOneProcess = (name: string): Suite => ({
  package: name,
  needs: [],
  runner: NODE_TEST,
  testFiles: ["test/index.js"],
  extraFiles: {
    "test/index.js": `for (const file of require("node:fs").readdirSync(__dirname).sort())
  if (file.endsWith(".test.js")) require(\`./\${file}\`);\n`,
  },
});

export const SUITES: Record<string, Suite> = {
  zod: {
    package: "zod@4.6.7",
    needs: ["vitest@3.2.7"],
    runner: ["node", "node_modules/vitest/vitest.mjs", "run"],
    testFiles: files(
      "src/v4/classic/tests/*.test.ts",
      `async-parsing catch codec cyclic-data deep-partial default discriminated-unions enum error error-utils
       from-json-schema function index intersection number object partial record refine registries string
       to-json-schema-methods transform union validate optional recursive-types`,
    ),
    extraFiles: {
      // Its tests import the package by name, which leads to src/ only under this condition.
      "vitest.config.mjs": `const resolve = { conditions: ["@zod/source"] };
export default { resolve, ssr: { resolve }, test: { testTimeout: 120000 } };\n`,
    },
  },
  fastify: {
    package: "fastify@5.12.10",
    needs: [
      ...["ajv@8.17.1", "fastify-plugin@5.0.1", "fluent-json-schema@6.0.0", "http-errors@2.0.0"],
      ...["joi@17.13.3", "proxyquire@2.1.3", "split2@4.2.0", "undici@7.11.0"],
    ],
    runner: NODE_TEST,
    testFiles: files(
      "test/*.test.js",
      `404s constrained-routes content-parser content-type decorator hooks hooks-async inject plugin.4
       logger/options pretty-print route-hooks route-prefix route.7 find-route reply-media-type router-options schema-feature schema-serialization schema-validation throw
       validation-error-handling internals/errors internals/hook-runner internals/reply-serialize
       internals/request internals/request-validate internals/validation`,
    ),
  },
  "hash.js": {
    package: "hash.js@1.1.7",
    needs: ["mocha@11.7.1"],
    runner: MOCHA,
    testFiles: files("test/*-test.js", "hash hmac"),
  },
  "find-my-way": {
    package: "find-my-way@9.10.2",
    needs: ["rfdc@1.4.1"],
    runner: NODE_TEST,
    testFiles: files(
      "test/*.test.js",
      "methods errors pretty-print issue-28 issue-17 find-route regex constraint.custom",
    ),
  },
  "fast-json-stringify": {
    package: "fast-json-stringify@6.4.0",
    needs: [],
    runner: NODE_TEST,
    testFiles: files("test/*.test.js", "ref anyof typesArray allof additionalProperties"),
  },
  avvio: {
    package: "avvio@9.3.1",
    needs: [],
    runner: NODE_TEST,
    testFiles: files("test/*.test.js", "close after-and-ready basic expose await-use override"),
  },
  "merge-json-schemas": inOneProcess("@fastify/merge-json-schemas@0.2.2"),
  "json-schema-ref-resolver": inOneProcess("json-schema-ref-resolver@3.0.1"),
  "proxy-addr": inOneProcess("@fastify/proxy-addr@5.1.3"),
};
