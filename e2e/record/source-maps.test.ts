// However a map is attached, and however it names its sources, code is recorded under the real file.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import { mapInComment } from "../../pkg/src/record/hooks/map-comment.ts";
import { instrument } from "../../pkg/src/record/instrument/instrument.ts";
import { filePatterns } from "../../pkg/src/record/launch/file-patterns.ts";
import { scratchFolder } from "../support/cli.ts";

const SOURCE = "export function price(n: number) {\n  return n + 1;\n}\n";
const built = transformSync(SOURCE, { loader: "ts", format: "cjs", sourcemap: true });
const mapWith = (fields: object = {}): object => ({
  ...(JSON.parse(built.map) as object),
  sources: ["../src/price.ts"],
  ...fields,
});
const json = JSON.stringify(mapWith());
const COMMENT = "//# sourceMappingURL=out.js.map";

const root = scratchFolder({
  "src/price.ts": SOURCE.replaceAll("\n", "\r\n"),
  "src/[id] é#1.ts": SOURCE,
  "src/50%25.ts": SOURCE,
  "src/edited.ts": `// Edited since the build.\n${SOURCE}`,
  "price.ts": "export const namesake = 1;",
  "dist/out.js.map": json,
  "dist/my maps/out.map": `\uFEFF)]}'\n${json.replace("../", "../../")}`,
  "dist/broken.map": json.slice(0, 40),
});
const file = join(root, "dist/out.js");
const settings = {
  root,
  journalFolder: "",
  cacheFolder: "",
  traces: true,
  stacks: true,
  files: filePatterns(root, [], {}),
};
const read = (path: string) =>
  existsSync(path) ? readFileSync(path, "utf8").replace(/^\uFEFF/, "") : undefined;

/** The files in which `price` is recorded. */
function recordedAs(ending: string): string[] {
  const code = built.code + ending;
  const job = { key: "abc", file, code, text: code, map: mapInComment(code, file, read) };
  return instrument(job, settings).manifest.flatMap(({ path, functions }) =>
    functions.some(({ name }) => name === "price") ? path : `${path} without it`,
  );
}

const inline = (map: object): string =>
  `//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString("base64")}`;

describe("a source is found", () => {
  const NAMES: [sourceRoot: string | undefined, source: string, path?: string][] = [
    [undefined, "../src/%5Bid%5D%20%C3%A9%231.ts", "src/[id] é#1.ts"],
    [undefined, "../src/[id] é#1.ts", "src/[id] é#1.ts"],
    [undefined, "../src/50%25.ts", "src/50%25.ts"],
    [undefined, "../src/price.ts?v=1"],
    [undefined, "..\\src\\price.ts"],
    [undefined, "src/price.ts"],
    [undefined, pathToFileURL(join(root, "src/[id] é#1.ts")).href, "src/[id] é#1.ts"],
    [undefined, "/home/builder/shop/src/price.ts"],
    [undefined, "C:\\builds\\shop\\src\\price.ts"],
    [undefined, "webpack://shop/./src/price.ts"],
    [undefined, "webpack://@scope/shop/./src/price.ts"],
    [undefined, "webpack:///./src/price.ts?1f3c"],
    [undefined, "turbopack:///[project]/src/price.ts"],
    ["../src", "price.ts"],
    ["/", "src/price.ts"],
    ["https://example.invalid/shop/", "src/price.ts"],
    [undefined, "../src/edited.ts", "src/edited.ts"],
    [undefined, "webpack://shop/./src/edited.ts", "src/edited.ts"],
  ];
  for (const [sourceRoot, source, path = "src/price.ts"] of NAMES) {
    it(`as ${sourceRoot ?? ""} ${source.replace(root, "")}`, () => {
      const fields = { sourceRoot, sources: [source] };
      assert.deepEqual(recordedAs(inline(mapWith(fields))), [path]);
      assert.deepEqual(recordedAs(inline(mapWith({ ...fields, sourcesContent: undefined }))), [path]);
    });
  }

  it("in a section of an index map", () => {
    const map = mapWith({ sourceRoot: "../src/", sources: ["price.ts"] });
    const sections = [{ offset: { line: 0, column: 0 }, map }];
    assert.deepEqual(recordedAs(inline({ version: 3, sections })), ["src/price.ts"]);
  });

  it("in the map alone, and not in a file of the same name", () => {
    assert.deepEqual(recordedAs(inline(mapWith({ sources: ["../gone/price.ts"] }))), ["gone/price.ts"]);
  });

  it("among a bundler's own modules and dependencies, which are left out", () => {
    const names = [
      "./src/price.ts",
      "webpack/bootstrap",
      'external commonjs "fs"',
      "./node_modules/x/price.ts",
    ];
    const sources = names.map((name) => `webpack://shop/${name}`);
    const sourcesContent = [SOURCE, "function load() {}", "module.exports = 1", null];
    assert.deepEqual(recordedAs(inline(mapWith({ sources, sourcesContent }))), ["src/price.ts"]);
  });
});

describe("a map is found", () => {
  const ENDINGS = {
    "before a licence": `${COMMENT}\r\n/*!\n * MIT\n */\n`,
    "before more code": `${COMMENT}\nmodule.exports.extra = 1;`,
    "before a comment that mentions one": `${COMMENT}\n// Ends with //# sourceMappingURL=broken.map`,
    "before an example": `${COMMENT}\n//# sourceMappingURL=data:application/json;base64,...`,
    "on a line with code": `void 0;${COMMENT}`,
    "in a block comment": "/*# sourceMappingURL=out.js.map */",
    "in the old form, with a query": "//@ sourceMappingURL=out.js.map?v=2",
    "by an escaped URL": "//# sourceMappingURL=my%20maps/out.map",
    "by a path with a space": "//# sourceMappingURL=my maps/out.map",
    "by a file URL": `//# sourceMappingURL=${pathToFileURL(`${file}.map`).href}`,
    "inline, without base64": `//# sourceMappingURL=data:application/json,${encodeURIComponent(json)}`,
  };
  for (const [where, ending] of Object.entries(ENDINGS))
    it(where, () => assert.deepEqual(recordedAs(ending), ["src/price.ts"]));
});

describe("a file is recorded as it is", () => {
  const ENDINGS = {
    "if a comment only mentions a map": `// See the line (below) ${COMMENT}`,
    "if a string holds the comment": `const footer = "${COMMENT}";`,
    "if a template holds the comment": `const footer = \`\n${COMMENT}\n\`;`,
    "if its map is missing": "//# sourceMappingURL=100%.map",
    "if its map is a folder": "//# sourceMappingURL=my maps",
    "if its map is cut short": "//# sourceMappingURL=broken.map",
    "if its map is empty": inline(mapWith({ mappings: "" })),
    "if its sources are gone": inline(mapWith({ sources: ["../gone/price.ts"], sourcesContent: undefined })),
  };
  for (const [when, ending] of Object.entries(ENDINGS))
    it(when, () => assert.deepEqual(recordedAs(ending), ["dist/out.js"]));
});
